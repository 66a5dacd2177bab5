// The corners of the language: constants, overrides, scopes, pointers, and the order of evaluation.
requires unrestricted_pointer_parameters, swizzle_assignment;
@group(0) @binding(0) var<storage, read_write> out: array<array<u32, 96>>;

struct Pair { key: u32, values: array<vec2i, 3> }
struct Inputs { @builtin(local_invocation_id) local: vec3u, @builtin(workgroup_id) group: vec3u }
alias Table = array<u32, 40>;

const WIDE = 1 << 40;
const ROTATION = mat2x2(0, 1, -1, 0);
const PRIMES = array(2, 3, 5, 7, 11);
const NESTED = array(Pair(1, array(vec2(1, 2), vec2(3, 4), vec2(5, 6))), Pair());
override WIDTH = 2u;
override HEIGHT = 3u;
override AREA = WIDTH * HEIGHT;
override SCALE: f32 = 0x1.8p1;
override NONE = 0u;
const_assert WIDE > 0xffffffff;

var<private> me: u32;
var<private> used: u32;
var<private> ticks = 10u;
var<private> pair = NESTED[0];
var<workgroup> tile: array<u32, AREA>;

fn put(value: u32) {
  out[me][used] = value;
  used++;
}

fn tick() -> u32 {
  ticks += 1;
  return ticks;
}

fn constants(i: u32) {
  put(WIDE >> 20);
  put(u32(-7 / 2 + 10) + (-7 % 4 + 10) * 100);
  put(bitcast<u32>(0x1p-3f + 0x.8p0) + bitcast<u32>(4294967295));
  put(u32(16777217.0 - 16777216.0) + u32(f32(16777217) - 16777216f) * 2);
  put(u32(abs(-WIDE) / max(WIDE / 8, 3) + sign(-5) + clamp(99, 1, 4) + dot(vec2(1, 2), vec2(3, 4))));
  put(u32(sqrt(16) + floor(2.7) + frexp(8.0).fract * 2 + modf(3.5).whole + length(vec2(3, 4))));
  put(u32((ROTATION * vec2(3.0, f32(i))).y));
  put(u32(PRIMES[i % 5] + NESTED[i % 2].values[i % 3].y));
  put(select(3u, 4, i > 2) + u32(select(1, 2, true)) + u32(1 << i));
  put(u32(SCALE * f32(AREA)) + u32(NONE > 0 && 8 / NONE > 1));
  put(2147483647u + 2147483649u + u32(2147483647i + 1i));
  let zero = 0u;
  put(i / zero + i % zero + (vec2(7u) / vec2(0u, i)).x);
}

fn scopes(i: u32) {
  let min = min(i, 3);
  var ticks = ticks + min;
  {
    let i = i + 1;
    const PRIMES = PRIMES[1];
    ticks += i * PRIMES;
  }
  put(ticks);
  put(u32(i == 2 * i + 1 - 4) + u32(i > 0 && 12 / i == 4) * 2 + u32(i < 1 << 2) * 4);
  for (var trip = 0u; trip < 3; trip++) {
    var fresh = Table();
    var sum = 0u;
    fresh[i + trip] += 5;
    sum += fresh[i] + fresh[i + 1];
    put(sum);
  }
}

fn swap(a: ptr<function, u32>, b: ptr<function, u32>) {
  let kept = *a;
  *a = *b;
  *b = kept;
}

fn bump(values: ptr<private, array<vec2i, 3>>, i: u32) -> i32 {
  values[i % 3][i % 2]++;
  return (*values)[i % 3].x;
}

fn reversed(table: Table) -> Table {
  var result: Table;
  for (var at = 0; at < 40; at++) { result[39 - at] = table[at]; }
  return result;
}

fn pointers(i: u32) {
  var a = i;
  var table = Table();
  table[i] = 50;
  table[39] = 60;
  swap(&a, &table[i]);
  let before = table;
  let last: ptr<function, u32> = &table[39];
  let own: ptr<storage, u32, read_write> = &out[me][95];
  *own = 1;
  *last += a;
  put(before[39] + table[39] + table[i]);
  table = reversed(reversed(reversed(table)));
  put(table[0] + reversed(before)[39 - i]);
  put(u32(bump(&pair.values, i) + bump(&pair.values, i + 3) + pair.values[1].y));
  var v = vec4(1u, 2, 3, 4);
  v = v.wzyx;
  v[i % 4] *= 10;
  v = vec4(v.ba, v.rg);
  put(dot(v, vec4(1u, 100, 10000, 1000000)));
  v.zy = v.xw;
  v.wzy.zx += vec2(1, 2);
  (v.zyx)[i % 3] = 77;
  put(dot(v, vec4(1u, 100, 10000, 1000000)) + v.wzx[i % 3]);
}

fn order(i: u32) {
  put(ticks + tick() * 100 + ticks * 10000);
  var table: Table;
  table[tick() % 40] = tick();
  table[tick() % 40] += tick();
  put(table[12] * 100 + table[14]);
  ticks += tick();
  put(u32(i % 2 == 0 && tick() > 0) + u32(i % 3 == 0 || tick() > 0) + ticks * 4);
  _ = tick();
  put(vec3(tick(), ticks, tick()).y);
}

fn flow(i: u32) -> u32 {
  var sum = 0u;
  var at = 0u;
  while at < 12 {
    at++;
    switch (at + i) % 6 {
      case 0, 1 { continue; }
      case 2, default { sum += at; }
      case 3 {
        if at > 4 { break; }
        sum *= 2;
      }
      case 4 { if at > 6 + i { return sum + 1000; } }
    }
    sum++;
  }
  loop {
    let step = at % 3 + 1;
    if at % 2 == 0 { continue; } else if at % 5 == 0 { sum += 7; } else { sum--; }
    continuing {
      at += step;
      break if at > 30;
    }
  }
  return sum;
}

@compute @workgroup_size(WIDTH, HEIGHT)
fn main(inputs: Inputs, @builtin(local_invocation_index) i: u32, @builtin(num_workgroups) count: vec3u,
        @builtin(global_invocation_id) global: vec3u) {
  me = (inputs.group.x + count.x * (inputs.group.y + count.y * inputs.group.z)) * AREA + i;
  put(dot(global, vec3(1u, 10, 100)) + dot(inputs.local, vec3(1000u, 10000, 100000)));
  tile[i] += me;
  workgroupBarrier();
  put(tile[AREA - 1 - i]);
  constants(i);
  scopes(i);
  pointers(i);
  order(i);
  put(flow(i));
}
