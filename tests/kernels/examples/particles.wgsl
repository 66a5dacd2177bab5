struct Particle {
  position: vec3f,
  velocity: vec3f,
  // How often it has been moved.
  moves: u32,
}

struct Params {
  count: u32,
  dt: f32,
}

override DRAG: f32 = 1.0;

@group(0) @binding(0) var<uniform> params: Params;
@group(1) @binding(2) var<storage, read_write> particles: array<Particle>;
@group(1) @binding(3) var<storage, read> unused: array<f32>;

fn moved(particle: Particle) -> Particle {
  return Particle(particle.position + particle.velocity * params.dt, particle.velocity * DRAG, particle.moves + 1);
}

@compute @workgroup_size(32)
fn advance(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= params.count {
    return;
  }
  particles[id.x] = moved(particles[id.x]);
}

@compute @workgroup_size(32)
fn halt(@builtin(global_invocation_id) id: vec3u) {
  particles[id.x].velocity = vec3f();
}
