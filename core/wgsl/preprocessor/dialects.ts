// What to say of the ways to compose WGSL that Lanescope does not know.
import { unknownName } from '../../wording';

const DIRECTIVES = 'include import define undef if ifdef ifndef elif else endif error pragma'.split(' ');
const OPEN_THE_RESULT = 'or open the WGSL that your build makes of this file';

export const NAGA_OIL = `This is naga_oil's (Bevy's) import of a module, which Lanescope cannot follow. Import a file, as in #import "lib.wgsl", or write WESL's "import package::lib::item;", ${OPEN_THE_RESULT}.`;

export function describeMacro(name: string): string {
  return `${name} is a macro with parameters, which Lanescope does not expand. Make it a function, ${OPEN_THE_RESULT}.`;
}

export function describeDirective(name: string): string {
  const known = DIRECTIVES.map((directive) => `#${directive}`);
  return `${unknownName('directive', `#${name}`, known)} Rewrite it with those, ${OPEN_THE_RESULT}.`;
}

/** `name` is absent for a placeholder that holds code. */
export function describePlaceholder(text: string, name: string | undefined): string {
  const wayOut = name
    ? `Give it a value under "defines" in the setup, or with --define ${name}=VALUE`
    : `Lanescope fills in only plain names, from "defines". Put a name or a value in its place, ${OPEN_THE_RESULT}`;
  return `${text} is a template's placeholder, not WGSL. ${wayOut}.`;
}
