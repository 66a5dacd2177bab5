/** When a day such as `2026-03-31` starts in local time, or one that many days later. Undefined for no such day. */
export function startOfDay(text: string, daysLater = 0): string | undefined {
  const [, year, month, day] = (/^([1-8]\d{3})-(\d\d?)-(\d\d?)$/.exec(text.trim()) ?? []).map(Number);
  if (new Date(year, month - 1, day).getMonth() !== month - 1) return undefined;
  return new Date(year, month - 1, day + daysLater).toISOString();
}
