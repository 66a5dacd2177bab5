import { isArray, type Layout, paddingAfter, roundUp, runtimeArrayOf } from '../layout';

/** A layout in Markdown: its size, alignment and stride, and for a struct, every member and gap. */
export function describeLayout(layout: Layout): string {
  if (isArray(layout)) {
    const size = layout.kind === 'array' ? `size ${layout.size}, ` : '';
    const element = layout.element.kind === 'struct' ? `\n\n${describeLayout(layout.element)}` : '';
    return `\`${layout.name}\`: ${size}align ${layout.align}, **stride ${layout.stride}**${element}`;
  }
  const tail = runtimeArrayOf(layout);
  const extent = tail
    ? `size ${tail.offset} + ${tail.array.stride} an element, align ${layout.align}`
    : `size ${layout.size}, align ${layout.align}, stride ${roundUp(layout.size, layout.align)} in an array`;
  const heading = `\`${layout.name}\`: ${extent}`;
  if (layout.kind !== 'struct') return heading;

  const rows = layout.members.flatMap(({ name, offset, layout: member }, index) => {
    const stride = 'stride' in member && member.kind !== 'vector' ? `, stride ${member.stride}` : '';
    const size = member.kind === 'runtime-array' ? '…' : member.size;
    const row = `| ${offset} | ${size} | ${member.align} | \`${name}: ${member.name}\`${stride} |`;
    const padding = paddingAfter(layout, index);
    return padding > 0 ? [row, `| ${offset + member.size} | ${padding} | | *padding* |`] : [row];
  });
  return [heading, '', '| offset | size | align | member |', '| --: | --: | --: | :-- |', ...rows].join('\n');
}
