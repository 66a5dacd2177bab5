import { equipMachine } from './test-machine';

const advice = equipMachine();
if (advice) {
  console.error(`The tests need a browser and a software adapter. ${advice}`);
  process.exit(2);
}
