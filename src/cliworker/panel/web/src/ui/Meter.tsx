export function Meter({ label, percent }: { label: string; percent: number }) {
  const value = Math.round(Math.min(100, percent));
  return (
    <span
      class="meter"
      role="meter"
      aria-label={label}
      aria-valuenow={value}
      data-high={value >= 90}
    >
      <span style={{ width: `${value}%` }} />
    </span>
  );
}
