// Calls every builtin that has one right answer, or a bounded one, on values that differ between invocations.
enable subgroups;

@group(0) @binding(0) var<storage, read_write> words: array<array<vec4u, 64>, 64>;
@group(0) @binding(1) var<storage, read_write> floats: array<array<vec4f, 64>, 64>;
@group(0) @binding(2) var<storage, read_write> counters: array<atomic<i32>>;
var<workgroup> news: vec2u;

var<private> me: u32;
var<private> words_used: u32;
var<private> floats_used: u32;

fn word(value: vec4u) {
  words[me][words_used] = value;
  words_used++;
}

fn float(value: vec4f) {
  floats[me][floats_used] = value;
  floats_used++;
}

fn numeric(x: vec4f, y: vec4f, unit: vec4f) {
  let positive = abs(x) + 0.25;
  float(sign(x) + ceil(x) + floor(y) * 8 + trunc(x) * 64 + round(y * 2) * 512);
  float(min(x, y) + max(x, y) * 4 + clamp(x, vec4(-1.0), vec4(2.0)) + saturate(y) + step(x, y));
  float(fract(x));
  float(x % positive.yzwx);
  float(sqrt(positive));
  float(inverseSqrt(positive));
  float(exp(x));
  float(exp2(x));
  float(log(positive));
  float(log2(positive));
  float(pow(positive, y));
  float(vec4(sin(x.x), cos(x.y), tan(unit.z), atan(x.w)));
  float(vec4(asin(unit.x), acos(unit.y), atan2(x.z, positive.w), atan2(positive.z, -positive.w)));
  float(vec4(sinh(x.x), cosh(x.y), tanh(x.z), asinh(x.w)));
  float(vec4(acosh(positive.x + 1), atanh(unit.y), degrees(x.z), radians(x.w)));
  float(ldexp(x, vec4i(y)));
  float(fma(x, y, unit));
  float(mix(x, y, unit) + mix(x, y, 0.25));
  float(smoothstep(vec4(-2.0), positive, x));
  float(modf(x).fract + modf(x).whole * 4);
  float(frexp(positive).fract + vec4f(frexp(positive).exp));
  float(quantizeToF16(x));
}

fn geometry(x: vec4f, y: vec4f) {
  let normal = normalize(abs(y) + 1);
  let m = mat3x3(x.xyz, y.xyz, x.wzy + 1);
  float(vec4(dot(x, y), length(x), distance(x, y), determinant(m)));
  float(vec4(cross(x.xyz, y.xyz), determinant(mat4x4(x, y, x.yzwx, y * y))));
  float(normal);
  float(faceForward(x, y, x + 0.3));
  float(reflect(x, normal));
  float(refract(normalize(x + 5), normal, 0.5));
  float(transpose(mat4x2(x.xy, x.zw, y.xy, y.zw))[1]);
  float(vec4(m * y.wzy + x.xyz * m, (m * m - 2 * m)[1].z));
}

fn bits(a: vec4u, b: vec4u, unit: vec4f) {
  let i = bitcast<vec4i>(a);
  word(countOneBits(a) + countLeadingZeros(b) * 64 + countTrailingZeros(b) * 4096);
  word(firstLeadingBit(b) + firstTrailingBit(b) * 64 + vec4u(firstLeadingBit(i)) * 4096);
  word(reverseBits(a));
  word(extractBits(a, me % 32, 9) + vec4u(extractBits(i, 3, me % 30)));
  word(insertBits(a, b, me % 32, 5));
  word(select(a, b, a < b) + u32(all(a > b)) + 2 * u32(any(a < b)));
  word(bitcast<vec4u>(unit));
  word(vec4(pack4x8snorm(unit), pack4x8unorm(unit), pack2x16snorm(unit.xy), pack2x16unorm(unit.zw)));
  word(vec4(pack4xI8(i), pack4xU8(a), pack4xI8Clamp(i >> vec4(23u)), pack4xU8Clamp(a >> vec4(23u))));
  word(vec4(pack2x16float(unit.xy), u32(dot4I8Packed(a.x, a.y)), dot4U8Packed(a.z, a.w), 0));
  word(vec4u(unpack4xI8(a.x)) + unpack4xU8(a.y));
  float(unpack4x8snorm(a.x));
  float(unpack4x8unorm(a.y));
  float(vec4(unpack2x16snorm(a.z), unpack2x16unorm(a.w)));
  float(vec4(unpack2x16float((a.x & 0xb7ffb7ff) | 0x04000400), 0, 0));
}

fn subgroups(a: vec4u, x: vec4f, lane: u32, size: u32) {
  word(subgroupAdd(a));
  word(subgroupMul(a | vec4(1)));
  word(subgroupMin(a) ^ vec4u(subgroupMax(vec4i(a))));
  word(vec4(subgroupAnd(a.x), subgroupOr(a.y), subgroupXor(a.z), u32(subgroupElect())));
  word(vec4(subgroupInclusiveAdd(a.xy), subgroupExclusiveAdd(a.zw)));
  word(vec4(subgroupInclusiveMul(a.xy | vec2(1)), subgroupExclusiveMul(a.zw | vec2(1))));
  word(subgroupBallot(a.x % 3 == 0));
  word(vec4(u32(subgroupAll(me != 5)), u32(subgroupAny(me == 5)), subgroupBroadcastFirst(a.x), subgroupBroadcast(a.y, 3)));
  word(subgroupShuffle(a, a.x % min(size, 64)) + subgroupShuffleXor(a, 3));
  word(select(a, subgroupShuffleUp(a, 2), lane >= 2) + select(a, subgroupShuffleDown(a, 1), lane + 1 < min(size, 64)));
  word(vec4(quadBroadcast(a.x, 2), quadSwapX(a.y), quadSwapY(a.z), quadSwapDiagonal(a.w)));
  float(vec4(subgroupAdd(x.x / 3), subgroupMin(x.y), subgroupMax(x.z), subgroupInclusiveAdd(x.w / 7)));
}

fn memory(a: vec4i) {
  let own = &counters[me];
  atomicStore(own, a.x);
  word(vec4u(vec4(atomicAdd(own, a.y), atomicSub(own, a.z), atomicMin(own, a.w), atomicMax(own, a.x))));
  word(vec4u(vec4(atomicAnd(own, a.y), atomicOr(own, a.z), atomicXor(own, a.w), atomicExchange(own, 7))));
  let refused = atomicCompareExchangeWeak(own, 8, 9);
  while !atomicCompareExchangeWeak(own, 7, a.x).exchanged {}
  word(vec4(u32(refused.old_value), u32(refused.exchanged), u32(atomicLoad(own)), arrayLength(&counters)));

  if me == 9 { news = vec2u(a.xy); }
  workgroupBarrier();
  storageBarrier();
  textureBarrier();
  word(workgroupUniformLoad(&news).xyxy);
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) index: u32, @builtin(subgroup_invocation_id) lane: u32,
        @builtin(subgroup_size) size: u32) {
  me = index;
  let a = (vec4(1u, 2, 3, 4) + 4 * index) * 2654435761;
  // Sixteenths from -4 to 4, and odd 128ths from -1 to 1, which are never half a step of a packed format.
  let x = vec4f(a >> vec4(25u)) / 16 - 4;
  let y = vec4f((a >> vec4(13u)) & vec4(127)) / 16 - 4;
  let unit = x / 4 + 1.0 / 128;
  numeric(x, y, unit);
  geometry(x, y);
  bits(a, (a >> vec4(index % 32)) << vec4(index % 7), unit);
  subgroups(a, x, lane, size);
  memory(vec4i(a));
}
