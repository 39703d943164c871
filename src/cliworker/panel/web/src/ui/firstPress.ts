/** For a button that another may replace at once: a double click must not press that one too. */
export function firstPress(act: () => void): (event: MouseEvent) => void {
  return (event) => void (event.detail < 2 && act());
}
