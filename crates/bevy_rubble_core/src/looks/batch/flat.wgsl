// Draws pieces in 2D.

#import bevy_sprite::sprite_view_bindings::view
#import rubble::particle::read_corner
#import rubble::quad::{art_at, for_target}

struct Vertex {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32, @location(0) slot: u32) -> Vertex {
    let corner = read_corner(index, instance, slot, true, vec3(0.0));
    let offset = corner.axes.xy * corner.offset.x + corner.axes.zw * corner.offset.y;
    return Vertex(view.clip_from_world * vec4(corner.position + vec3(offset, 0.0), 1.0), corner.uv, corner.color);
}

@fragment
fn fragment(in: Vertex) -> @location(0) vec4<f32> {
    return for_target(in.color * art_at(in.uv), view.color_grading);
}
