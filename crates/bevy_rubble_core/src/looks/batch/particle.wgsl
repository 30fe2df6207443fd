// Places particles from the clock. For them, `poses` holds the records of records.rs, and `styles` the table of
// table.rs and windows.rs.

#define_import_path rubble::particle

#import rubble::quad::{Corner, HAS_HEADING, Quad, corner_of, poses, read_piece, styles}

// As in records.rs and texture.rs.
const WIDTH: u32 = 2048u;
const HEIGHT: u32 = 128u;
// A record is its head, and then its arcs.
const HEAD_TEXELS: u32 = 4u;
const ARC_TEXELS: u32 = 3u;
// The parts of the last word of a record's first texel.
const LAST_ARC: u32 = 7u;
const FACES_VELOCITY: u32 = 8u;
const BRUSH_SHIFT: u32 = 4u;
// As in the rockfield's perspective/law.rs.
const FRINGE: f32 = 0.3;
const HALF_TURN: f32 = 3.14159265;

fn record(address: u32) -> vec4<u32> {
    return textureLoad(poses, vec2(address % WIDTH, address / WIDTH % HEIGHT), address / (WIDTH * HEIGHT), 0);
}

fn table(address: u32) -> vec4<u32> {
    return textureLoad(styles, vec2(address % WIDTH, address / WIDTH % HEIGHT), address / (WIDTH * HEIGHT), 0);
}

fn floats(texel: vec4<u32>) -> vec4<f32> {
    return bitcast<vec4<f32>>(texel);
}

// Gives a quad its picture and tint from a paint's `row`. It has no size unless it has chosen this draw call's `image`.
fn painted(plain: Quad, row: u32, image: u32, variant: u32, tint: u32, seconds: f32) -> Quad {
    var quad = plain;
    let head = table(row);
    let pieces = head.x;
    let rate = bitcast<f32>(head.z);
    let tints = row + 1u + head.w;
    var choice = 0u;
    if rate < 0.0 {
        choice = min(u32(quad.age / quad.lifetime * f32(pieces)), pieces - 1u);
    } else if pieces > 1u {
        choice = (variant % pieces + u32(seconds * rate)) % pieces;
    }
    quad.tint = vec4(1.0);
    if head.y > 0u {
        quad.tint = floats(table(tints + tint % head.y));
    }

    let style = tints + head.y + 3u * choice;
    let last = table(style + 2u);
    quad.flags |= last.w;
    quad.size_offset = select(vec4(0u), table(style), last.x == image);
    quad.cell_color = table(style + 1u);
    return quad;
}

struct Body {
    position: vec3<f32>,
    velocity: vec3<f32>,
    // The seconds for which it has flown, which are fewer than its age once it has stopped.
    flown: f32,
}

// Follows the arcs from the one at `first`, as the mover's `Body::after` does.
fn body_at(first: u32, last_arc: u32, age: f32) -> Body {
    var arc = first;
    var velocity_end = floats(record(arc + 1u));
    for (var passed = 0u; passed < last_arc && age > velocity_end.w; passed++) {
        arc += ARC_TEXELS;
        velocity_end = floats(record(arc + 1u));
    }
    let position_start = floats(record(arc));
    let acceleration_drag = floats(record(arc + 2u));
    let flown = min(age, velocity_end.w);
    let seconds = flown - position_start.w;
    let drag = acceleration_drag.w;

    // What a unit of velocity adds to the position, and what a unit of acceleration does.
    let x = drag * seconds;
    let series = 1.0 - x * (1.0 / 3.0 - x * (1.0 / 12.0 - x / 60.0));
    var coast = seconds * (1.0 - x / 2.0 * series);
    var push = seconds * seconds / 2.0 * series;
    if x > 0.25 {
        coast = (1.0 - exp(-x)) / drag;
        push = (seconds - coast) / drag;
    }
    return Body(
        position_start.xyz + velocity_end.xyz * coast + acceleration_drag.xyz * push,
        velocity_end.xyz * exp(-x) + acceleration_drag.xyz * coast,
        flown,
    );
}

// `vector`, turned about `turn` by its length.
fn turned(vector: vec3<f32>, turn: vec3<f32>) -> vec3<f32> {
    let size = length(turn);
    let axis = turn / max(size, 1e-20);
    let angle = size % (2.0 * HALF_TURN);
    return mix(axis * dot(axis, vector), vector, cos(angle)) + cross(axis, vector) * sin(angle);
}

// In 2D, z is a height, which shows as y.
fn shown(vector: vec3<f32>, is_flat: bool) -> vec3<f32> {
    return select(vector, vec3(vector.x, vector.y + vector.z, 0.0), is_flat);
}

// The particle with the record at `address`. With no size, it has gone.
fn read_chunk(address: u32, code: u32, is_flat: bool, eye: vec3<f32>) -> Quad {
    var quad: Quad;
    let birth = record(address);
    let now = table(0u);
    quad.age = max(f32(i32(now.x - birth.x)) + (floats(now).y - floats(birth).y), 0.0);
    quad.lifetime = bitcast<f32>(birth.z);
    if quad.age >= quad.lifetime {
        return quad;
    }
    let sizes_variant = record(address + 1u);
    let radius = bitcast<f32>(sizes_variant.x);
    let shrink = bitcast<f32>(sizes_variant.z);
    let right_z = floats(record(address + 2u));
    let spin_tint = record(address + 3u);
    let body = body_at(address + HEAD_TEXELS, birth.w & LAST_ARC, quad.age);
    let has_stopped = body.flown < quad.age;
    quad.is_shadow = (code & 2u) != 0u;
    if quad.is_shadow && has_stopped {
        return quad;
    }

    var right = turned(right_z.xyz, floats(spin_tint).xyz * body.flown);
    if (birth.w & FACES_VELOCITY) != 0u {
        let velocity = shown(body.velocity, is_flat);
        if !has_stopped && length(velocity) > 0.05 * max(radius, 1e-3) {
            right = normalize(velocity);
        }
        quad.flags = HAS_HEADING;
    }
    let scale = radius * saturate((quad.lifetime - quad.age) / max(shrink, 1e-20));
    right *= scale;
    var up = select(vec3(0.0, scale, 0.0), vec3(-right.y, right.x, 0.0), is_flat);
    var position = shown(body.position, is_flat);

    let row = table(1u + (birth.w >> BRUSH_SHIFT)).x;
    var origin = vec3(0.0, 0.0, select(0.0, right_z.w, is_flat)) - eye;
    if table(row).w != 0u {
        let frame = mat3x3(floats(table(row + 1u)).xyz, floats(table(row + 2u)).xyz, floats(table(row + 3u)).xyz);
        right = frame * right;
        up = frame * up;
        position = frame * position;
        origin += floats(table(row + 4u)).xyz;
    }
    quad.axes = select(vec4(right, length(up)), vec4(right.xy, up.xy), is_flat);
    quad.position = position + origin;
    quad.drop = body.position.z;
    quad.fade = bitcast<f32>(sizes_variant.y);
    return painted(quad, row, code >> 2u, sizes_variant.w, spin_tint.w, quad.age);
}

// Each bit of the result depends on all of `bits`.
fn stir(bits: u32) -> u32 {
    var stirred = (bits ^ (bits >> 16u)) * 0x7feb352du;
    stirred = (stirred ^ (stirred >> 15u)) * 0x846ca68bu;
    return stirred ^ (stirred >> 16u);
}

// One of many numbers from 0 to 1 that follow from a `seed`.
fn share_of(seed: u32, which: u32) -> f32 {
    return f32(stir(seed + which * 0x9e3779b9u) >> 8u) / 16777216.0;
}

// The rock in one cell of the lattices that a `window` shows. With no size, it is outside that.
fn read_cell(instance: u32, window: u32, is_flat: bool) -> Quad {
    var quad: Quad;
    let head = table(window);
    let cells = table(window + 1u).xyz;
    let sizes = floats(table(window + 2u));
    let min_z = floats(table(window + 3u));
    let max_range = floats(table(window + 4u));

    let line = instance / cells.x;
    let layer = line / cells.y;
    let number = layer / cells.z;
    let cell = vec3(instance, line, layer) - vec3(line, layer, number) * cells;
    let lattice = head.z + 3u * number;
    let corner_presence = floats(table(lattice));
    let first_seed = table(lattice + 1u);
    let name = first_seed.xyz + cell;
    let seed = stir(name.x + stir(name.y + stir(first_seed.w + select(name.z, 0u, is_flat))));

    let within = vec3(share_of(seed, 1u), share_of(seed, 2u), share_of(seed, 3u));
    quad.position = corner_presence.xyz + (vec3<f32>(cell) + within) * sizes.x;
    var scale = mix(sizes.y, sizes.z, share_of(seed, 4u)) * corner_presence.w;
    if is_flat {
        quad.position.z = min_z.w;
    } else {
        scale *= smoothstep(0.0, FRINGE, 1.0 - length(quad.position) / max_range.w);
    }
    if scale == 0.0 || any(quad.position < min_z.xyz) || any(quad.position > max_range.xyz) {
        return quad;
    }

    quad.lifetime = 1.0;
    quad = painted(quad, head.x, head.y, stir(seed + 5u), stir(seed + 6u), sizes.w);
    let heading_angle = floats(table(lattice + 2u));
    let angle = (2.0 * fract(share_of(seed, 7u) + heading_angle.w / (2.0 * HALF_TURN)) - 1.0) * HALF_TURN;
    // In 3D, the axis whose roll in billboard.wgsl is that angle.
    let rolled = vec3(sqrt(1.0 - angle * angle / 13.0), vec2(3.0, 2.0) * angle / 13.0);
    var right = select(rolled, vec3(cos(angle), sin(angle), 0.0), is_flat);
    if head.w != 0u {
        right = heading_angle.xyz;
    }
    quad.axes = select(vec4(right, 1.0), vec4(right.xy, -right.y, right.x), is_flat) * scale;
    return quad;
}

// A corner of whatever the draw call shows: see `code_of_chunks` in strokes.rs. Its position is measured from `eye`.
fn read_corner(vertex: u32, instance: u32, slot: u32, is_flat: bool, eye: vec3<f32>) -> Corner {
    let code = vertex >> 2u;
    var quad: Quad;
    if code == 0u {
        quad = read_piece(slot, eye);
    } else if (code & 1u) == 1u {
        quad = read_chunk(slot, code, is_flat, eye);
    } else {
        quad = read_cell(instance, code >> 1u, is_flat);
    }
    return corner_of(quad, vertex);
}
