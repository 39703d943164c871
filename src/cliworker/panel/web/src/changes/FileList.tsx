import type { ComponentChildren } from "preact";
import { t } from "../i18n";
import type { Diff, FileDiff } from "../model";
import { Fold } from "../ui/Fold";
import { Paged } from "../ui/Paged";
import { ChangeCount } from "./ChangeCount";
import { DiffText } from "./DiffText";

const OPEN_AT_FIRST = 8;

export function FileList({
  diff: { files, unmeasured },
  action,
}: {
  diff: Diff;
  action?(file: FileDiff): ComponentChildren;
}) {
  return (
    <>
      {unmeasured.map((why) => (
        <p class="aside">{why}</p>
      ))}
      {files.length === 0 && <p class="aside">{t("No file differs.")}</p>}
      <Paged items={files} size={200}>
        {(file) => (
          <Fold
            key={file.path}
            class="file"
            open={files.length <= OPEN_AT_FIRST}
            summary={summary(file)}
            aside={action?.(file)}
          >
            {!file.named && (
              <p class="aside">
                {t("No step of the worker named this file, so someone else may have changed it.")}
              </p>
            )}
            {file.added === null ? (
              <p class="aside">{t("A binary file.")}</p>
            ) : (
              file.text && <DiffText text={file.text} />
            )}
          </Fold>
        )}
      </Paged>
    </>
  );
}

function summary(file: FileDiff) {
  const tag = file.undone
    ? "Undone"
    : file.status === "added"
      ? "New"
      : file.status === "deleted" && "Deleted";
  return (
    <>
      <span class="line-title mono" title={file.path}>
        {file.path}
      </span>
      {tag && <span class="tag">{t(tag)}</span>}
      <ChangeCount changes={[file]} />
    </>
  );
}
