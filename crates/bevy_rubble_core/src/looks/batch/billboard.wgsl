// Draws pieces in 3D, facing the camera.

#import bevy_pbr::mesh_view_bindings::view
#import bevy_pbr::{fog as fogs, mesh_view_bindings, mesh_view_types, prepass_utils, view_transformations}
#ifdef OIT_ENABLED
#import bevy_core_pipeline::oit::oit_draw
#endif
#import rubble::quad::{art_at, for_target, read_corner}

struct Vertex {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
    // In the camera's frame, and then the depth over which it fades into what is behind it.
    @location(2) place: vec4<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) slot: u32) -> Vertex {
    let corner = read_corner(index, slot);
    let size = corner.size;
    let middle = (view.view_from_world * vec4(corner.position, 1.0)).xyz;
    let scale = vec2(length(corner.axes.xyz), corner.axes.w);
    let right = corner.axes.xyz / max(scale.x, 1e-20);
    // A tumble has no one angle on the screen, so it spins by a smooth function of it, which is 0 when upright.
    let roll = 3.0 * right.y + 2.0 * right.z;
    var across = vec2(cos(roll), sin(roll));
    var stretch = 1.0;
    if corner.has_heading {
        let heading = (view.view_from_world * vec4(right, 0.0)).xyz;
        let is_orthographic = view.clip_from_view[3].w == 1.0;
        let seen = heading.xy - select(middle.xy * heading.z / middle.z, vec2(0.0), is_orthographic);
        across = normalize(seen + vec2(1e-6, 0.0));
        // Seen end on, a streak is a dot.
        stretch = clamp(length(seen), min(size.y / max(size.x, 1e-20), 1.0), 1.0);
    }
    let offset = corner.offset * scale * vec2(stretch, 1.0);
    let seen_at = middle + vec3(across * offset.x + vec2(-across.y, across.x) * offset.y, 0.0);
    let softness = 0.3 * min(size.x * scale.x, size.y * scale.y);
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
