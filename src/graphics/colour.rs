//! Colours, and how well one shows on another.

use std::fmt;

use crate::ludemes::prelude::*;

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgba(pub [u8; 4]);

impl Rgba {
    pub const CLEAR: Self = Self([0; 4]);
    pub const WHITE: Self = Self::hex(0xffffff);
    pub const INK: Self = Self::hex(0x2b2620);

    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, 255])
    }

    pub const fn faded(self, opacity: f64) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (alpha as f64 * opacity) as u8])
    }

    pub fn is_clear(self) -> bool {
        self.0[3] == 0
    }

    pub fn mixed(self, other: Self, share: f64) -> Self {
        let mix = |part: usize| f64::from(self.0[part]) * (1.0 - share) + f64::from(other.0[part]) * share;
        Self([0, 1, 2, 3].map(|part| mix(part).round() as u8))
    }

    /// Relative luminance over white, with the sRGB curve taken as a square.
    fn luminance(self) -> f64 {
        let [red, green, blue, alpha] = self.0.map(|part| f64::from(part) / 255.0);
        alpha * (0.2126 * red * red + 0.7152 * green * green + 0.0722 * blue * blue) + 1.0 - alpha
    }

    /// WCAG's ratio, from 1 to 21. It leaves hue out, so it holds for a reader who cannot tell hues apart.
    pub fn contrast(self, other: Self) -> f64 {
        let ratio = (self.luminance() + 0.05) / (other.luminance() + 0.05);
        ratio.max(1.0 / ratio)
    }

    /// A colour that can be read on this one.
    pub fn ink(self) -> Self {
        if self.contrast(Self::INK) >= self.contrast(Self::WHITE) { Self::INK } else { Self::WHITE }
    }
}

impl fmt::Display for Rgba {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [.., 0] => f.write_str("none"),
            [red, green, blue, 255] => write!(f, "#{red:02x}{green:02x}{blue:02x}"),
            [red, green, blue, alpha] => write!(f, "#{red:02x}{green:02x}{blue:02x}{alpha:02x}"),
        }
    }
}

kinds! { Rgba: "colour" }

macro_rules! palette {
    ($($name:ident = $rgb:literal),+ $(,)?) => {
        keywords! { enum Named: "colour name" { $($name,)+ Hidden } }

        impl From<Named> for Rgba {
            fn from(name: Named) -> Self {
                match name {
                    $(Named::$name => Self::hex($rgb),)+
                    Named::Hidden => Self::CLEAR,
                }
            }
        }
    };
}

// The names are the language's, and the shades are our own.
palette! {
    White = 0xfdfdfb, Black = 0x232327, Grey = 0x96969a, LightGrey = 0xc8c8cb, VeryLightGrey = 0xe8e8ea,
    DarkGrey = 0x636368, VeryDarkGrey = 0x3c3c41, Dark = 0x2e2e33, Red = 0xd5352b, Green = 0x2f9e4f, Blue = 0x2468c8,
    Yellow = 0xf5dc3c, Pink = 0xf4a0c4, Cyan = 0x4fd6e6, Brown = 0x96602f, DarkBrown = 0x68401e,
    VeryDarkBrown = 0x402712, Purple = 0x7d3fa8, Magenta = 0xcf3fb8, Turquoise = 0x2fb8ab, Orange = 0xf28c1e,
    LightOrange = 0xfbc27d, LightRed = 0xf28d85, DarkRed = 0x8c1d18, Burgundy = 0x6b1530, LightGreen = 0x9fdc94,
    DarkGreen = 0x1b6333, LightBlue = 0x93c2f2, VeryLightBlue = 0xd3e7fa, DarkBlue = 0x173a80, IceBlue = 0xbfe4f0,
    Gold = 0xd9ae35, Silver = 0xc2c5cb, Bronze = 0xb9793a, GunMetal = 0x38434b, HumanLight = 0xdcb68f,
    HumanDark = 0x7a5236, Cream = 0xfaf3d9, DeepPurple = 0x4c1f7a, PinkFloyd = 0xee5f9e, BlackSabbath = 0x16162a,
    KingCrimson = 0xc81e42, TangerineDream = 0xf09a3e, BabyBlue = 0x9fd0f5, LightTan = 0xecd5ab,
}

ludemes! {
    #[form("colour")]
    fn named(_b, name: Named) -> Rgba {
        Ok(name.into())
    }

    #[form("colour")]
    fn coded(_b, code: String) -> Rgba {
        let digits = code.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(Rgba::hex).ok_or_else(|| {
            Diagnostic::error(Code::InvalidValue, "this is not the code of a colour").help("write it as \"#b5651d\"")
        })
    }

    #[form("colour")]
    fn blended(_b, red: i32, green: i32, blue: i32, opacity: Option<i32>) -> Rgba {
        match [red, green, blue, opacity.unwrap_or(255)].map(u8::try_from) {
            [Ok(red), Ok(green), Ok(blue), Ok(opacity)] => Ok(Rgba([red, green, blue, opacity])),
            _ => Err(Diagnostic::error(Code::InvalidValue, "each part of a colour must be from 0 to 255")),
        }
    }
}
