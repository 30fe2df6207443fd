// Draws the pieces that quad.rs packs. They are in textures, since WebGL2 has no storage buffers.

#import bevy_sprite::mesh2d_view_bindings::view
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif
#ifdef SRGB_OUTPUT
#import bevy_render::color_operations::linear_to_srgb
#endif
#ifdef OKLAB_OUTPUT
#import bevy_render::color_operations::linear_rgb_to_oklab
#endif

// As in sheets.rs and piece.rs.
const LINE: u32 = 256u;
const LINES: u32 = 128u;
const PIXEL_STEPS: f32 = 4.0;
const IMAGE_STEPS: f32 = 32768.0;
// 2 to the power of 112.
const COLOR_SCALE: f32 = 5.192296858534828e33;

@group(1) @binding(0) var poses: texture_2d_array<u32>;
@group(1) @binding(1) var styles: texture_2d_array<u32>;
@group(1) @binding(2) var art: texture_2d<f32>;
@group(1) @binding(3) var art_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
}

fn halves(words: vec2<u32>) -> vec4<u32> {
    return vec4(words.x & 0xffffu, words.x >> 16u, words.y & 0xffffu, words.y >> 16u);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) slot: u32) -> Corner {
    let first = vec2(2u * (slot % LINE), slot / LINE % LINES);
    let second = first + vec2(1u, 0u);
    let layer = slot / (LINE * LINES);
    let axes = bitcast<vec4<f32>>(textureLoad(poses, first, layer, 0));
    let position = bitcast<vec4<f32>>(textureLoad(poses, second, layer, 0)).xyz;
    let size_offset = bitcast<vec4<f32>>(textureLoad(styles, first, layer, 0));
    let cell_color = textureLoad(styles, second, layer, 0);

    let image_size = vec2<f32>(textureDimensions(art)).xyxy;
    var cell = vec4<f32>(halves(cell_color.xy));
    var color = halves(cell_color.zw);
    if (color.a & 1u) == 1u {
        cell = floor(cell * image_size * (PIXEL_STEPS / IMAGE_STEPS) + 0.5);
        color.a -= 1u;
    }
    cell /= PIXEL_STEPS * image_size;

    let corner = vec2(f32(index & 1u), f32(index >> 1u));
    let local = (corner - 0.5 + size_offset.zw) * size_offset.xy;
    let world = position + vec3(axes.xy * local.x + axes.zw * local.y, 0.0);
    return Corner(
        view.clip_from_world * vec4(world, 1.0),
        mix(cell.xw, cell.zy, corner),
        bitcast<vec4<f32>>(color << vec4(12u)) * COLOR_SCALE,
    );
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    var color = corner.color * textureSample(art, art_sampler, corner.uv);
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
