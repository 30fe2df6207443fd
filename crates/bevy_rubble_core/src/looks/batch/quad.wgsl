// Draws the pieces that quad.rs packs. They are in textures, since WebGL2 has no storage buffers.

#ifdef BILLBOARD
#import bevy_pbr::mesh_view_bindings::view
#import bevy_pbr::{fog as fogs, mesh_view_bindings, mesh_view_types, prepass_utils, view_transformations}
#else
#import bevy_sprite::mesh2d_view_bindings::view
#endif
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif
#ifdef SRGB_OUTPUT
#import bevy_render::color_operations::linear_to_srgb
#endif
#ifdef OKLAB_OUTPUT
#import bevy_render::color_operations::linear_rgb_to_oklab
#endif

// As in texture.rs and picture.rs.
const LINE: u32 = 256u;
const LINES: u32 = 128u;
const PIXEL_STEPS: f32 = 4.0;
const IMAGE_STEPS: f32 = 32768.0;
// As in quad.rs and curves.rs.
const TICKS: f32 = 4096.0;
const HAS_HEADING: u32 = 0x80000000u;
const CURVE_WIDTH: u32 = 1024u;
// 2 to the power of 112.
const COLOR_SCALE: f32 = 5.192296858534828e33;

@group(#{PIECES}) @binding(0) var poses: texture_2d_array<u32>;
@group(#{PIECES}) @binding(1) var styles: texture_2d_array<u32>;
@group(#{PIECES}) @binding(2) var curves: texture_2d<f32>;
@group(#{PIECES}) @binding(3) var<uniform> now: vec4<u32>;
@group(#{PIECES}) @binding(4) var art: texture_2d<f32>;
@group(#{PIECES}) @binding(5) var art_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
#ifdef BILLBOARD
    // In the camera's frame, and then the depth over which it fades into what is behind it.
    @location(2) place: vec4<f32>,
#endif
}

fn halves(words: vec2<u32>) -> vec4<u32> {
    return vec4(words.x & 0xffffu, words.x >> 16u, words.y & 0xffffu, words.y >> 16u);
}

fn curve_texel(place: u32) -> vec4<f32> {
    return textureLoad(curves, vec2(place % CURVE_WIDTH, place / CURVE_WIDTH), 0);
}

// The curve of `count` samples from `first` on, after `share` of a lifetime. With none, 1.
fn curve_at(first: u32, count: f32, share: f32) -> vec4<f32> {
    if count < 1.0 {
        return vec4(1.0);
    }
    let place = share * (count - 1.0);
    let before = u32(place);
    let after = min(before + 1u, u32(count) - 1u);
    return mix(curve_texel(first + before), curve_texel(first + after), fract(place));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) slot: u32) -> Corner {
    let place = vec2(slot % LINE, slot / LINE % LINES);
    let layer = slot / (LINE * LINES);
    let pose = place * vec2(2u, 1u);
    let style = place * vec2(3u, 1u);
    let axes = bitcast<vec4<f32>>(textureLoad(poses, pose, layer, 0));
    let position = bitcast<vec4<f32>>(textureLoad(poses, pose + vec2(1u, 0u), layer, 0)).xyz;
    let size_offset = bitcast<vec4<f32>>(textureLoad(styles, style, layer, 0));
    let cell_color = textureLoad(styles, style + vec2(1u, 0u), layer, 0);
    let life = textureLoad(styles, style + vec2(2u, 0u), layer, 0);

    var shade = vec4(1.0);
    var size = size_offset.xy;
    if life.y != 0u {
        let age = f32(now.x - life.x) / TICKS;
        let lifetime = bitcast<f32>(life.y);
        let share = saturate(age / lifetime);
        let first = life.w & ~HAS_HEADING;
        let counts = curve_texel(first).xy;
        shade = curve_at(first + 1u, counts.x, share);
        size *= curve_at(first + 1u + u32(counts.x), counts.y, share).x;
        if life.z != 0u {
            shade.a *= saturate((lifetime - age) / bitcast<f32>(life.z));
        }
    }

    let image_size = vec2<f32>(textureDimensions(art)).xyxy;
    var cell = vec4<f32>(halves(cell_color.xy));
    var color = halves(cell_color.zw);
    if (color.a & 1u) == 1u {
        cell = floor(cell * image_size * (PIXEL_STEPS / IMAGE_STEPS) + 0.5);
        color.a -= 1u;
    }
    cell /= PIXEL_STEPS * image_size;

    let corner = vec2(f32(index & 1u), f32(index >> 1u));
    let local = (corner - 0.5 + size_offset.zw) * size;
    var out: Corner;
    out.uv = mix(cell.xw, cell.zy, corner);
    out.color = bitcast<vec4<f32>>(color << vec4(12u)) * COLOR_SCALE * shade;
#ifdef BILLBOARD
    let middle = (view.view_from_world * vec4(position, 1.0)).xyz;
    let scale = vec2(length(axes.xyz), axes.w);
    let right = axes.xyz / max(scale.x, 1e-20);
    // A tumble has no one angle on the screen, so it spins by a smooth function of it, which is 0 when upright.
    let roll = 3.0 * right.y + 2.0 * right.z;
    var across = vec2(cos(roll), sin(roll));
    var stretch = 1.0;
    if (life.w & HAS_HEADING) != 0u {
        let heading = (view.view_from_world * vec4(right, 0.0)).xyz;
        let is_orthographic = view.clip_from_view[3].w == 1.0;
        let seen = heading.xy - select(middle.xy * heading.z / middle.z, vec2(0.0), is_orthographic);
        across = normalize(seen + vec2(1e-6, 0.0));
        // Seen end on, a streak is a dot.
        stretch = clamp(length(seen), min(size.y / max(size.x, 1e-20), 1.0), 1.0);
    }
    let offset = local * scale * vec2(stretch, 1.0);
    let seen_at = middle + vec3(across * offset.x + vec2(-across.y, across.x) * offset.y, 0.0);
    out.place = vec4(seen_at, 0.3 * min(size.x * scale.x, size.y * scale.y));
    out.clip = view.clip_from_view * vec4(seen_at, 1.0);
#else
    out.clip = view.clip_from_world * vec4(position + vec3(axes.xy * local.x + axes.zw * local.y, 0.0), 1.0);
#endif
    return out;
}

#ifdef DISTANCE_FOG
// As Bevy fogs a mesh, but with no shadows in the sun's glow.
fn fogged(color: vec4<f32>, place: vec3<f32>) -> vec4<f32> {
    let fog = mesh_view_bindings::fog;
    let way = normalize((view.world_from_view * vec4(place, 0.0)).xyz);
    var glow = vec3(0.0);
    for (var index = 0u; index < mesh_view_bindings::lights.n_directional_lights; index++) {
        let sun = mesh_view_bindings::lights.directional_lights[index];
        glow += pow(max(dot(way, sun.direction_to_light), 0.0), fog.directional_light_exponent) * sun.color.rgb * view.exposure;
    }
    if fog.mode == mesh_view_types::FOG_MODE_LINEAR {
        return fogs::linear_fog(fog, color, length(place), glow);
    } else if fog.mode == mesh_view_types::FOG_MODE_EXPONENTIAL {
        return fogs::exponential_fog(fog, color, length(place), glow);
    } else if fog.mode == mesh_view_types::FOG_MODE_EXPONENTIAL_SQUARED {
        return fogs::exponential_squared_fog(fog, color, length(place), glow);
    } else if fog.mode == mesh_view_types::FOG_MODE_ATMOSPHERIC {
        return fogs::atmospheric_fog(fog, color, length(place), glow);
    }
    return color;
}
#endif

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    var color = corner.color * textureSample(art, art_sampler, corner.uv);
#ifdef DEPTH_PREPASS
#ifndef WEBGL2
    let behind = view_transformations::depth_ndc_to_view_z(max(prepass_utils::prepass_depth(corner.clip, 0u), 1e-20));
    color.a *= smoothstep(0.0, corner.place.w, corner.place.z - behind);
#endif
#endif
#ifdef DISTANCE_FOG
    color = fogged(color, corner.place.xyz);
#ifdef ADDITIVE
    // Fog takes light away. Its own colour is there already.
    color = vec4(color.rgb - fogged(vec4(0.0), corner.place.xyz).rgb, color.a);
#endif
#endif
#ifdef TONEMAP_IN_SHADER
    color = tone_mapping(color, view.color_grading);
#endif
#ifdef SRGB_OUTPUT
    color = vec4(linear_to_srgb(color.rgb), color.a);
#endif
#ifdef OKLAB_OUTPUT
    color = vec4(linear_rgb_to_oklab(color.rgb), color.a);
#endif
#ifdef ADDITIVE
    let light = color.rgb * color.a;
    color = vec4(light, saturate(max(light.r, max(light.g, light.b))));
#endif
    return color;
}
