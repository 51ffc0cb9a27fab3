//! Structs that have a twin in WGSL. Each lists its fields, so that a test can compare the two layouts.

pub struct UniformLayout {
    pub size: usize,
    /// Names and offsets.
    pub fields: &'static [(&'static str, usize)],
}

macro_rules! uniform {
    (pub struct $name:ident { $($field:ident: $type:ty,)* }) => {
        #[repr(C)]
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name {
            $(pub $field: $type,)*
        }

        impl $name {
            pub const LAYOUT: $crate::render::UniformLayout = $crate::render::UniformLayout {
                size: size_of::<Self>(),
                fields: &[$((stringify!($field), std::mem::offset_of!(Self, $field)),)*],
            };
        }
    };
}

pub(crate) use uniform;
