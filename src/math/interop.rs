//! Conversions to the vectors and quaternions of other libraries, behind features.

#[allow(unused_macros, reason = "every use is behind a feature")]
macro_rules! convert {
    ($($Ours:ident <=> $Theirs:ty: $from_array:expr;)*) => {$(
        impl From<super::$Ours> for $Theirs {
            fn from(ours: super::$Ours) -> Self {
                $from_array(ours.to_f32())
            }
        }

        impl TryFrom<$Theirs> for super::$Ours {
            type Error = super::FloatError;

            fn try_from(theirs: $Theirs) -> Result<Self, Self::Error> {
                Self::from_f32(theirs.into())
            }
        }
    )*};
}

#[cfg(feature = "glam_0_32")]
convert! {
    FxVec3 <=> glam_0_32::Vec3: Self::from_array;
    FxQuat <=> glam_0_32::Quat: Self::from_array;
}

#[cfg(feature = "glam_0_34")]
convert! {
    FxVec3 <=> glam_0_34::Vec3: Self::from_array;
    FxQuat <=> glam_0_34::Quat: Self::from_array;
}

#[cfg(feature = "mint_0_5")]
convert! {
    FxVec3 <=> mint::Vector3<f32>: Self::from;
    FxVec3 <=> mint::Point3<f32>: Self::from;
    FxQuat <=> mint::Quaternion<f32>: Self::from;
}
