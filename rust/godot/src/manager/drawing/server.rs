//! Things in RenderingServer that are freed when they are dropped.

use godot::classes::image::Format;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;

/// The shader knows this width too.
const WORDS_A_ROW: usize = 4096;

pub struct Owned(pub Rid);

impl Drop for Owned {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.0);
    }
}

/// An array of 32-bit words that a shader can read.
#[derive(Default)]
pub struct WordTexture {
    bytes: PackedByteArray,
    rows: usize,
    texture: Option<Owned>,
}

impl WordTexture {
    pub fn rid(&self) -> Rid {
        self.texture
            .as_ref()
            .map_or(Rid::Invalid, |texture| texture.0)
    }

    /// Uploads what `write` leaves in at least `count` words. The RID changes if the size does.
    pub fn upload(&mut self, count: usize, write: impl FnOnce(&mut [u32])) {
        // All rows are uploaded, but a new size takes a new texture: keep a little to spare.
        let needed = count.div_ceil(WORDS_A_ROW).max(1);
        if !(needed..=needed + needed / 2 + 1).contains(&self.rows) {
            self.rows = needed + needed / 8;
            self.bytes
                .resize(self.rows * WORDS_A_ROW * size_of::<u32>());
            self.texture = None;
        }
        write(bytemuck::cast_slice_mut(self.bytes.as_mut_slice()));

        // The image shares the bytes, which are copied only if a render thread still has them next time.
        let (width, height) = (WORDS_A_ROW as i32, self.rows as i32);
        let image = Image::create_from_data(width, height, false, Format::RGBA8, &self.bytes);
        let mut server = RenderingServer::singleton();
        match &self.texture {
            Some(texture) => server.texture_2d_update(texture.0, image.as_ref(), 0),
            None => self.texture = Some(Owned(server.texture_2d_create(image.as_ref()))),
        }
    }
}
