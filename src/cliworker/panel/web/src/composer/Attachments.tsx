import { t } from "../i18n";
import { IconButton } from "../ui/IconButton";

export function Attachments({ files, onChange }: { files: File[]; onChange(files: File[]): void }) {
  if (files.length === 0) return null;
  return (
    <ul class="attachments" aria-label={t("Attachments")}>
      {files.map((file) => (
        <li>
          <span>{file.name}</span>
          <IconButton
            icon="close"
            label={t("Remove {name}", { name: file.name })}
            onClick={() => onChange(files.filter((each) => each !== file))}
          />
        </li>
      ))}
    </ul>
  );
}
