// A small path tracer: many short functions on vectors, called from loops, as in the shaders of real applications.
const SALT = 1u;
const SIDE = 256u;
const SPHERES = 6u;
const BOUNCES = 3u;
const FAR = 1e9;

struct Ray {
  origin: vec3f,
  direction: vec3f,
}

struct Hit {
  distance: f32,
  normal: vec3f,
  material: u32,
}

struct Material {
  colour: vec3f,
  roughness: f32,
  glow: f32,
}

@group(0) @binding(0) var<storage, read_write> pixels: array<vec4f>;
var<private> seed: u32;

fn random() -> f32 {
  seed = seed * 747796405u + 2891336453u;
  let word = ((seed >> ((seed >> 28u) + 4u)) ^ seed) * 277803737u;
  return f32((word >> 22u) ^ word) / 4294967296.0;
}

fn random_direction() -> vec3f {
  let height = 2.0 * random() - 1.0;
  let angle = 6.2831853 * random();
  let radius = sqrt(max(1.0 - height * height, 0.0));
  return vec3f(radius * cos(angle), radius * sin(angle), height);
}

fn sphere_at(index: u32) -> vec4f {
  let angle = f32(index) * 1.0472;
  let centre = vec3f(2.0 * cos(angle), 0.6, 5.0 + 2.0 * sin(angle));
  return vec4f(centre, 0.4 + 0.05 * f32(index));
}

fn material_of(index: u32) -> Material {
  let hue = f32(index) / f32(SPHERES + 1u);
  let colour = 0.5 + 0.4 * cos(6.2831853 * (hue + vec3f(0.0, 0.33, 0.67)));
  return Material(colour, fract(hue * 3.0), select(0.0, 2.0, index == 2u));
}

fn hit_sphere(ray: Ray, index: u32) -> Hit {
  let sphere = sphere_at(index);
  let offset = ray.origin - sphere.xyz;
  let along = dot(offset, ray.direction);
  let discriminant = along * along - dot(offset, offset) + sphere.w * sphere.w;
  if discriminant < 0.0 {
    return Hit(FAR, vec3f(), 0u);
  }
  let distance = -along - sqrt(discriminant);
  let normal = (offset + distance * ray.direction) / sphere.w;
  return Hit(select(FAR, distance, distance > 0.001), normal, index);
}

fn hit_floor(ray: Ray) -> Hit {
  if ray.direction.y > -0.001 {
    return Hit(FAR, vec3f(), 0u);
  }
  return Hit(-ray.origin.y / ray.direction.y, vec3f(0.0, 1.0, 0.0), SPHERES);
}

fn nearest_hit(ray: Ray) -> Hit {
  var nearest = hit_floor(ray);
  for (var index = 0u; index < SPHERES; index++) {
    let hit = hit_sphere(ray, index);
    if hit.distance < nearest.distance {
      nearest = hit;
    }
  }
  return nearest;
}

fn sky(direction: vec3f) -> vec3f {
  let height = clamp(0.5 + 0.5 * direction.y, 0.0, 1.0);
  return mix(vec3f(1.0), vec3f(0.4, 0.6, 1.0), height);
}

fn sunlight(point: vec3f, normal: vec3f) -> f32 {
  let towards = normalize(vec3f(0.5, 0.8, -0.3) + 0.05 * random_direction());
  let is_shaded = nearest_hit(Ray(point, towards)).distance < FAR;
  return select(max(dot(normal, towards), 0.0), 0.0, is_shaded);
}

fn scattered(ray: Ray, hit: Hit, material: Material) -> vec3f {
  let mirrored = reflect(ray.direction, hit.normal);
  let diffuse = hit.normal + 0.99 * random_direction();
  let grazing = pow(1.0 - min(abs(dot(ray.direction, hit.normal)), 0.999), 5.0);
  return normalize(mix(mirrored, diffuse, material.roughness * (1.0 - grazing)));
}

fn radiance(first: Ray) -> vec3f {
  var ray = first;
  var weight = vec3f(1.0);
  var light = vec3f();
  for (var bounce = 0u; bounce < BOUNCES; bounce++) {
    let hit = nearest_hit(ray);
    if hit.distance >= FAR {
      return light + weight * sky(ray.direction);
    }
    let material = material_of(hit.material);
    let point = ray.origin + hit.distance * ray.direction + 0.001 * hit.normal;
    weight *= material.colour;
    light += weight * (material.glow + sunlight(point, hit.normal));
    ray = Ray(point, scattered(ray, hit, material));
  }
  return light;
}

fn tone_mapped(light: vec3f) -> vec3f {
  let compressed = light / (1.0 + light);
  return pow(compressed + 0.001, vec3f(1.0 / 2.2));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let pixel = id.y * SIDE + id.x;
  seed = pixel * 9781u + SALT;
  let jittered = vec2f(id.xy) + vec2f(random(), random());
  let screen = 2.0 * jittered / f32(SIDE) - 1.0;
  let ray = Ray(vec3f(0.0, 1.0, 0.0), normalize(vec3f(screen.x, -screen.y, 1.5)));
  pixels[pixel] = vec4f(tone_mapped(radiance(ray)), 1.0);
}
