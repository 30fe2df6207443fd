// Reads the pieces that quad.rs packs. They are in textures, since WebGL2 has no storage buffers.
//
// Bevy waits for every import of a shader, even one under a false `#ifdef`. So whatever needs the 2D or the 3D
// renderer, either of which a game may lack, is in flat.wgsl or billboard.wgsl.

#define_import_path rubble::quad

#import bevy_render::view::ColorGrading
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
const IS_UPRIGHT: u32 = 0x40000000u;
const LIES_FLAT: u32 = 0x20000000u;
const CURVE_PLACE: u32 = 0x00ffffffu;
const CURVE_WIDTH: u32 = 1024u;
// 2 to the power of 112.
const COLOR_SCALE: f32 = 5.192296858534828e33;

struct Globals {
    shadow: vec3<f32>,
    now: u32,
    first_shadow: u32,
}

@group(#{PIECES}) @binding(0) var poses: texture_2d_array<u32>;
@group(#{PIECES}) @binding(1) var styles: texture_2d_array<u32>;
@group(#{PIECES}) @binding(2) var curves: texture_2d<f32>;
@group(#{PIECES}) @binding(3) var<uniform> globals: Globals;
@group(#{PIECES}) @binding(4) var art: texture_2d<f32>;
@group(#{PIECES}) @binding(5) var art_sampler: sampler;

// A piece or a particle, at this moment.
struct Quad {
    // In 2D, its x and y axes. In 3D, its x axis and the length of its y.
    axes: vec4<f32>,
    position: vec3<f32>,
    is_shadow: bool,
    // How far below it its shadow falls.
    drop: f32,
    // The first two texels of its style, and the last word.
    size_offset: vec4<u32>,
    cell_color: vec4<u32>,
    flags: u32,
    tint: vec4<f32>,
    age: f32,
    // 0 if it does not age.
    lifetime: f32,
    fade: f32,
}

// One corner of a quad.
struct Corner {
    axes: vec4<f32>,
    position: vec3<f32>,
    size: vec2<f32>,
    // From the piece's position, before its axes are applied.
    offset: vec2<f32>,
    uv: vec2<f32>,
    color: vec4<f32>,
    flags: u32,
    // What it lies on, if its x is not 0.
    plane: vec2<u32>,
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

// Its position is measured from `eye`.
fn read_piece(instance: u32, eye: vec3<f32>) -> Quad {
    var quad: Quad;
    // A shadow is drawn from its piece's slot.
    quad.is_shadow = instance >= globals.first_shadow;
    let slot = select(instance, instance - globals.first_shadow, quad.is_shadow);
    let place = vec2(slot % LINE, slot / LINE % LINES);
    let layer = slot / (LINE * LINES);
    let pose = place * vec2(2u, 1u);
    let style = place * vec2(3u, 1u);
    let position_drop = bitcast<vec4<f32>>(textureLoad(poses, pose + vec2(1u, 0u), layer, 0));
    let life = textureLoad(styles, style + vec2(2u, 0u), layer, 0);

    quad.axes = bitcast<vec4<f32>>(textureLoad(poses, pose, layer, 0));
    quad.position = position_drop.xyz - eye;
    quad.drop = position_drop.w;
    quad.size_offset = textureLoad(styles, style, layer, 0);
    quad.cell_color = textureLoad(styles, style + vec2(1u, 0u), layer, 0);
    quad.flags = life.w;
    quad.tint = vec4(1.0);
    quad.age = f32(globals.now - life.x) / TICKS;
    quad.lifetime = bitcast<f32>(life.y);
    quad.fade = bitcast<f32>(life.z);
    return quad;
}

fn corner_of(quad: Quad, index: u32) -> Corner {
    var shade = quad.tint;
    var size = bitcast<vec2<f32>>(quad.size_offset.xy);
    if quad.lifetime != 0.0 {
        let share = saturate(quad.age / quad.lifetime);
        let first = quad.flags & CURVE_PLACE;
        let counts = curve_texel(first).xy;
        shade *= curve_at(first + 1u, counts.x, share);
        size *= curve_at(first + 1u + u32(counts.x), counts.y, share).x;
        if quad.fade != 0.0 {
            shade.a *= saturate((quad.lifetime - quad.age) / quad.fade);
        }
    }

    var position = quad.position;
    if quad.is_shadow {
        position.y -= quad.drop;
        position.z = position.z * globals.shadow.y + globals.shadow.z;
        shade *= vec4(0.0, 0.0, 0.0, globals.shadow.x);
    }

    let image_size = vec2<f32>(textureDimensions(art)).xyxy;
    var cell = vec4<f32>(halves(quad.cell_color.xy));
    var color = halves(quad.cell_color.zw);
    if (color.a & 1u) == 1u {
        cell = floor(cell * image_size * (PIXEL_STEPS / IMAGE_STEPS) + 0.5);
        color.a -= 1u;
    }
    cell /= PIXEL_STEPS * image_size;

    let corner = vec2(f32(index & 1u), f32((index >> 1u) & 1u));
    let offset = select(bitcast<vec2<f32>>(quad.size_offset.zw), vec2(0.0), (quad.flags & LIES_FLAT) != 0u);
    return Corner(
        quad.axes,
        position,
        size,
        (corner - 0.5 + offset) * size,
        mix(cell.xw, cell.zy, corner),
        bitcast<vec4<f32>>(color << vec4(12u)) * COLOR_SCALE * shade,
        quad.flags,
        quad.size_offset.zw,
    );
}

fn art_at(uv: vec2<f32>) -> vec4<f32> {
    return textureSample(art, art_sampler, uv);
}

// A linear colour, as the view's target and the blending want it.
fn for_target(shown: vec4<f32>, grading: ColorGrading) -> vec4<f32> {
    var color = shown;
#ifdef TONEMAP_IN_SHADER
    color = tone_mapping(color, grading);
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
