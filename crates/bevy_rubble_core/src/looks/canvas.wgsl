// Draws the quads that canvas.rs packs into a texture. WebGL2 has no storage buffers.

#import bevy_sprite::{mesh2d_functions, mesh2d_view_bindings::view}
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif
#ifdef SRGB_OUTPUT
#import bevy_render::color_operations::linear_to_srgb
#endif
#ifdef OKLAB_OUTPUT
#import bevy_render::color_operations::linear_rgb_to_oklab
#endif

const ROW: u32 = 512u;
const CELL_STEPS: f32 = 4.0;

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var quads: texture_2d<u32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var art: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var art_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) pixel: vec2<f32>,
    @location(1) tint: vec4<f32>,
}

fn pixel_at(bits: u32) -> vec2<f32> {
    return vec2(f32(bits & 0xffffu), f32(bits >> 16u)) / CELL_STEPS;
}

@vertex
fn vertex(@builtin(instance_index) instance: u32, @location(0) corner: vec3<f32>) -> Corner {
    let quad = u32(corner.z);
    let texel = vec2(3u * (quad % ROW), quad / ROW);
    let middle_right = bitcast<vec4<f32>>(textureLoad(quads, texel, 0));
    let up_cell = textureLoad(quads, texel + vec2(1u, 0u), 0);
    let up = bitcast<vec2<f32>>(up_cell.xy);

    let local = middle_right.xy + middle_right.zw * (corner.x - 0.5) + up * (0.5 - corner.y);
    let world = mesh2d_functions::get_world_from_local(instance) * vec4(local, 0.0, 1.0);
    return Corner(
        view.clip_from_world * world,
        mix(pixel_at(up_cell.z), pixel_at(up_cell.w), corner.xy),
        bitcast<vec4<f32>>(textureLoad(quads, texel + vec2(2u, 0u), 0)),
    );
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    let uv = corner.pixel / vec2<f32>(textureDimensions(art));
    var color = corner.tint * textureSample(art, art_sampler, uv);
#ifdef TONEMAP_IN_SHADER
    color = tone_mapping(color, view.color_grading);
#endif
#ifdef SRGB_OUTPUT
    color = vec4(linear_to_srgb(color.rgb), color.a);
#endif
#ifdef OKLAB_OUTPUT
    color = vec4(linear_rgb_to_oklab(color.rgb), color.a);
#endif
    return color;
}
