// Draws flat art in 3D.

#import bevy_pbr::mesh_view_bindings::view
#import bevy_pbr::{fog as fogs, mesh_view_bindings, mesh_view_types, prepass_utils, view_transformations}
#ifdef OIT_ENABLED
#import bevy_core_pipeline::oit::oit_draw
#endif
#import rubble::particle::read_corner
#import rubble::quad::{Corner, HAS_HEADING, IS_UPRIGHT, LIES_FLAT, art_at, for_target}

// The share of its distance that what lies on a surface is drawn nearer by, so that the surface does not cut it.
const LIFT: f32 = 0.003;

struct Vertex {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
    // In the camera's frame, and then the depth over which it fades into what is behind it.
    @location(2) place: vec4<f32>,
}

// A vector of the world, in the camera's frame.
fn seen(vector: vec3<f32>) -> vec3<f32> {
    return (view.view_from_world * vec4(vector, 0.0)).xyz;
}

// From a point of the camera's frame toward the camera. With perspective, that is the whole way.
fn toward_camera(point: vec3<f32>) -> vec3<f32> {
    let is_orthographic = view.clip_from_view[3].w == 1.0;
    return select(-point, vec3(0.0, 0.0, abs(point.z) + 1e-6), is_orthographic);
}

// The plane that a quad is drawn in, in the camera's frame.
struct Canvas {
    middle: vec3<f32>,
    across: vec3<f32>,
    up: vec3<f32>,
}

fn canvas_of(corner: Corner) -> Canvas {
    var middle = corner.position;
    if (corner.flags & LIES_FLAT) != 0u {
        var normal = vec3(0.0, 1.0, 0.0);
        if corner.plane.x != 0u {
            normal = normalize(vec3<f32>((vec3(corner.plane.x) >> vec3(0u, 10u, 20u)) & vec3(1023u)) - 512.0);
            middle -= normal * (dot(normal, middle) + (dot(normal, view.world_position) - bitcast<f32>(corner.plane.y)));
        }
        let aside = select(vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0), abs(normal.x) > 0.9);
        let up = normalize(cross(normal, aside));
        return Canvas(seen(middle), seen(cross(up, normal)), seen(up));
    }
    if (corner.flags & IS_UPRIGHT) != 0u {
        let up = seen(vec3(0.0, 1.0, 0.0));
        let across = cross(up, normalize(toward_camera(seen(middle))));
        return Canvas(seen(middle), normalize(across + vec3(1e-6, 0.0, 0.0)), up);
    }
    return Canvas(seen(middle), vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32, @location(0) slot: u32) -> Vertex {
    let corner = read_corner(index, instance, slot, false, view.world_position);
    let canvas = canvas_of(corner);
    let size = corner.size;
    let scale = vec2(length(corner.axes.xyz), corner.axes.w);
    let right = corner.axes.xyz / max(scale.x, 1e-20);
    // A tumble has no one angle on the screen, so it spins by a smooth function of it, which is 0 when upright.
    let roll = select(3.0 * right.y + 2.0 * right.z, 0.0, (corner.flags & IS_UPRIGHT) != 0u);
    var across = vec2(cos(roll), sin(roll));
    var stretch = 1.0;
    if (corner.flags & HAS_HEADING) != 0u {
        var heading = seen(right);
        if (corner.flags & (IS_UPRIGHT | LIES_FLAT)) == 0u {
            let way = toward_camera(canvas.middle);
            heading -= way * (heading.z / way.z);
        }
        let drawn = vec2(dot(heading, canvas.across), dot(heading, canvas.up));
        across = normalize(drawn + vec2(1e-6, 0.0));
        // Seen end on, a streak is a dot.
        stretch = clamp(length(drawn), min(size.y / max(size.x, 1e-20), 1.0), 1.0);
    }
    let offset = corner.offset * scale * vec2(stretch, 1.0);
    let turned = across * offset.x + vec2(-across.y, across.x) * offset.y;
    var seen_at = canvas.middle + canvas.across * turned.x + canvas.up * turned.y;
    var softness = 0.3 * min(size.x * scale.x, size.y * scale.y);
    if (corner.flags & LIES_FLAT) != 0u {
        seen_at += LIFT * toward_camera(seen_at);
        softness = 1e-6;
    }
    return Vertex(view.clip_from_view * vec4(seen_at, 1.0), corner.uv, corner.color, vec4(seen_at, softness));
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
fn fragment(in: Vertex) -> @location(0) vec4<f32> {
    var color = in.color * art_at(in.uv);
#ifdef DEPTH_PREPASS
#ifndef WEBGL2
    let behind = view_transformations::depth_ndc_to_view_z(max(prepass_utils::prepass_depth(in.clip, 0u), 1e-20));
    color.a *= smoothstep(0.0, in.place.w, in.place.z - behind);
#endif
#endif
#ifdef DISTANCE_FOG
    color = fogged(color, in.place.xyz);
#ifdef ADDITIVE
    // Fog takes light away. Its own colour is there already.
    color = vec4(color.rgb - fogged(vec4(0.0), in.place.xyz).rgb, color.a);
#endif
#endif
    color = for_target(color, view.color_grading);
#ifdef OIT_ENABLED
#ifdef ADDITIVE
    // Bevy can only blend its fragments, so light is as faint as one can be, and that much brighter.
    color = vec4(color.rgb * 255.0, select(0.0, 1.0 / 255.0, color.a > 1e-3));
#endif
    if color.a > 1e-3 {
        oit_draw(in.clip, color);
    }
    discard;
#endif
    return color;
}
