// What the litmus shapes share. A dispatch runs thousands of instances of a shape at once, each with an x and
// a y of its own. Every invocation plays all the roles in turn, each for another instance.
import super::stress::{await_others, hammer, stress};

const WORKGROUP_SIZE = 256u;

const NONE = 0u;
const STORAGE = 1u;
const WORKGROUP = 2u;

// Whether the roles of an instance are in different workgroups. They then need STORAGE as their memory.
override ACROSS = true;
override MEMORY = STORAGE;
// The memory that `barrier` covers, if any.
override BARRIER = NONE;
// Whether loads and stores are read-modify-writes.
override RMW = false;

// Apart from the local index, which would make all of it non-uniform.
struct Workgroup {
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) count: vec3u,
}

// The x and the y of one instance, as places in MEMORY.
struct Instance {
  number: u32,
  x: u32,
  y: u32,
}

// Every x, then every y. It is cleared before each iteration.
@group(0) @binding(0) var<storage, read_write> memory: array<atomic<u32>>;
// r0 of every instance, then r1, and so on.
@group(0) @binding(1) var<storage, read_write> registers: array<u32>;
@group(0) @binding(2) var<storage> iteration: u32;

var<workgroup> local_memory: array<atomic<u32>, 2 * WORKGROUP_SIZE>;
var<private> own_number: u32;

fn instances() -> u32 {
  return stress.testing * WORKGROUP_SIZE;
}

// How many invocations may be partners, and so wait for one another.
fn circle_size() -> u32 {
  return select(min(stress.neighbours * WORKGROUP_SIZE, instances()), instances(), stress.neighbours == 0);
}

// The multipliers here are odd, so each is a permutation modulo a power of two.
fn x_in_storage(number: u32) -> u32 {
  return number * stress.stride;
}

fn y_in_storage(number: u32) -> u32 {
  return (instances() + number * stress.y_step % instances()) * stress.stride;
}

// An odd step keeps an invocation from being its own partner.
fn partner_of(place: u32) -> u32 {
  let step = 2 * iteration + 1;
  if ACROSS && stress.neighbours > 0 {
    return (place / WORKGROUP_SIZE + 1) * WORKGROUP_SIZE + (place * stress.partner_step + step) % WORKGROUP_SIZE;
  }
  return place * 4099 + step;
}

// The instance in which this invocation plays the given role.
fn role(nth: u32) -> Instance {
  let circle = select(WORKGROUP_SIZE, circle_size(), ACROSS);
  var place = own_number % circle;
  for (var taken = 0u; taken < nth; taken++) {
    place = partner_of(place) % circle;
  }
  let number = own_number - own_number % circle + place;
  if MEMORY == WORKGROUP {
    return Instance(number, place, WORKGROUP_SIZE + place * 419 % WORKGROUP_SIZE);
  }
  return Instance(number, x_in_storage(number), y_in_storage(number));
}

// Whether this workgroup plays. If not, it has done its hammering by the time this returns.
fn begin(workgroup: Workgroup, index: u32) -> bool {
  let shuffled = (workgroup.id.x * 7919 + iteration * 131) % workgroup.count.x;
  let part = select(workgroup.id.x, shuffled, stress.shuffle == 1);
  let plays = part < stress.testing;
  own_number = part * WORKGROUP_SIZE + index;
  hammer(part, select(stress.turns, stress.turns_before, plays));
  // Without any barrier, SwiftShader zeroes workgroup memory anew for each subgroup, which would pass for weak.
  if MEMORY == WORKGROUP {
    workgroupBarrier();
  }
  if plays {
    await_others(own_number / circle_size(), circle_size());
  }
  return plays;
}

fn load(at: u32) -> u32 {
  if MEMORY == WORKGROUP {
    if RMW { return atomicOr(&local_memory[at], 0); }
    return atomicLoad(&local_memory[at]);
  }
  if RMW { return atomicOr(&memory[at], 0); }
  return atomicLoad(&memory[at]);
}

fn store(at: u32, value: u32) {
  if MEMORY == WORKGROUP {
    if RMW { atomicExchange(&local_memory[at], value); } else { atomicStore(&local_memory[at], value); }
  } else {
    if RMW { atomicExchange(&memory[at], value); } else { atomicStore(&memory[at], value); }
  }
}

fn add(at: u32, value: u32) -> u32 {
  if MEMORY == WORKGROUP {
    return atomicAdd(&local_memory[at], value);
  }
  return atomicAdd(&memory[at], value);
}

fn barrier() {
  if BARRIER == STORAGE { storageBarrier(); }
  if BARRIER == WORKGROUP { workgroupBarrier(); }
}

// Call it after the last access, so that its own store does not come between them.
fn observe(instance: Instance, nth: u32, value: u32) {
  registers[nth * instances() + instance.number] = value;
}

// Workgroup memory ends with the dispatch, so its final values are moved to where the next pass finds them.
fn keep_final_values() {
  if MEMORY == WORKGROUP {
    workgroupBarrier();
    let own = role(0);
    atomicStore(&memory[x_in_storage(own.number)], atomicLoad(&local_memory[own.x]));
    atomicStore(&memory[y_in_storage(own.number)], atomicLoad(&local_memory[own.y]));
  }
}
