export interface Row {
  key: string;
  depth?: number;
  /** Absent for a row that has none under it. */
  isOpen?: boolean;
}
