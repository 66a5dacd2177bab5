import { spawnSync } from 'node:child_process';
import { equipMachine } from './test-machine';

const advice = equipMachine();
if (advice) {
  console.error(`The tests need a browser and a software adapter. ${advice}`);
  process.exit(2);
}
const { status } = spawnSync('vitest run && playwright test', { shell: true, stdio: 'inherit' });
process.exit(status ?? 1);
