export function describeReferenceSize(size: number | undefined): string {
  return size ? `at subgroup size ${size}` : "at the setup's size, or 32";
}
