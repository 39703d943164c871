/** Styles that a strict content security policy lets through. Returns their removal. */
export function adopt(within: Node, sheet: CSSStyleSheet): () => void {
  const scope = within.getRootNode() as Document | ShadowRoot;
  scope.adoptedStyleSheets = [...scope.adoptedStyleSheets, sheet];
  return () => {
    scope.adoptedStyleSheets = scope.adoptedStyleSheets.filter((each) => each !== sheet);
  };
}

export function sheetOf(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}
