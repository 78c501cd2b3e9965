//! The image formats that the device has, and their encoding on the host.

#![forbid(unsafe_code)]

use half::f16;
use opencl_sys::*;

/// Each channel order, with the component of an RGBA colour that each of its channels stores.
const ORDERS: [(cl_channel_order, &[usize]); 9] = [
    (CL_RGBA, &[0, 1, 2, 3]),
    (CL_BGRA, &[2, 1, 0, 3]),
    (CL_ARGB, &[3, 0, 1, 2]),
    (CL_R, &[0]),
    (CL_RA, &[0, 3]),
    (CL_RG, &[0, 1]),
    (CL_A, &[3]),
    (CL_INTENSITY, &[0]),
    (CL_LUMINANCE, &[0]),
];

/// Each channel type, with its size.
const TYPES: [(cl_channel_type, usize); 12] = [
    (CL_UNORM_INT8, 1),
    (CL_UNORM_INT16, 2),
    (CL_SNORM_INT8, 1),
    (CL_SNORM_INT16, 2),
    (CL_SIGNED_INT8, 1),
    (CL_SIGNED_INT16, 2),
    (CL_SIGNED_INT32, 4),
    (CL_UNSIGNED_INT8, 1),
    (CL_UNSIGNED_INT16, 2),
    (CL_UNSIGNED_INT32, 4),
    (CL_HALF_FLOAT, 2),
    (CL_FLOAT, 4),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ImageFormat {
    pub order: cl_channel_order,
    pub channel_type: cl_channel_type,
    components: &'static [usize],
    channel_bytes: usize,
}

impl ImageFormat {
    pub const MAX_PIXEL_BYTES: usize = 16;

    pub fn supported() -> impl Iterator<Item = ImageFormat> {
        let all = ORDERS.into_iter().flat_map(|(order, components)| {
            TYPES.map(|(channel_type, channel_bytes)| ImageFormat { order, channel_type, components, channel_bytes })
        });
        all.filter(|format| Self::is_legal(format.order, format.channel_type))
    }

    /// Whether OpenCL 1.2 allows the pair, on any device.
    #[allow(non_upper_case_globals)]
    pub fn is_legal(order: cl_channel_order, channel_type: cl_channel_type) -> bool {
        let size = TYPES.iter().find(|&&(known, _)| known == channel_type).map(|&(_, size)| size);
        match order {
            CL_R | CL_Rx | CL_A | CL_RG | CL_RGx | CL_RA | CL_RGBA => size.is_some(),
            CL_BGRA | CL_ARGB => size == Some(1),
            CL_INTENSITY | CL_LUMINANCE => {
                size.is_some() && !(CL_SIGNED_INT8..=CL_UNSIGNED_INT32).contains(&channel_type)
            }
            CL_RGB | CL_RGBx => matches!(channel_type, CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 | CL_UNORM_INT_101010),
            _ => false,
        }
    }

    pub fn pixel_bytes(&self) -> usize {
        self.components.len() * self.channel_bytes
    }

    /// The pixel that `write_image*` would store. `colour` holds the bits of four floats, ints or uints.
    pub fn encode(&self, colour: [u32; 4]) -> Vec<u8> {
        let channels = self.components.iter().map(|&component| self.encode_channel(colour[component]));
        channels.flat_map(|channel| channel.to_le_bytes().into_iter().take(self.channel_bytes)).collect()
    }

    fn encode_channel(&self, bits: u32) -> u32 {
        let unsigned_max = u32::MAX >> (32 - 8 * self.channel_bytes);
        let signed_max = (unsigned_max >> 1) as i32;
        let saturate = |value: i32| value.clamp(-signed_max - 1, signed_max) as u32;
        let real = f32::from_bits(bits);
        match self.channel_type {
            CL_UNORM_INT8 | CL_UNORM_INT16 => ((real * unsigned_max as f32).round_ties_even() as u32).min(unsigned_max),
            CL_SNORM_INT8 | CL_SNORM_INT16 => saturate((real * signed_max as f32).round_ties_even() as i32),
            CL_SIGNED_INT8 | CL_SIGNED_INT16 => saturate(bits as i32),
            CL_UNSIGNED_INT8 | CL_UNSIGNED_INT16 => bits.min(unsigned_max),
            CL_HALF_FLOAT => f16::from_f32(real).to_bits().into(),
            _ => bits,
        }
    }
}
