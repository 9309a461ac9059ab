//! Values of any of the contract's types, made from a fuzzer's bytes and from words that mean something in the store.

use serde::de::value::{Error, SeqDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

pub struct Source<'a> {
    pub bytes: &'a [u8],
    /// Ids, names, tokens and keys.
    pub words: Vec<String>,
    /// A session and its fence, which calls name often.
    pub favourite: (String, u64),
}

const PLAIN: [&str; 10] = ["a", "k", "1", "{}", "worker", "sim", "/", "compact", "e\u{301}", "[[\"x\"]]"];
const HOSTILE: [&str; 6] = ["", " ", "../\0", "-x", "a/b", "\u{10ffff}"];

impl Source<'_> {
    /// Zero once the bytes run out, which ends every list.
    pub fn byte(&mut self) -> usize {
        self.bytes.split_off_first().map_or(0, |byte| usize::from(*byte))
    }

    pub fn number(&mut self) -> u64 {
        match self.byte() {
            0..100 => self.favourite.1,
            small @ 100..230 => small as u64 % 8,
            230..240 => self.byte() as u64 * 40,
            edge => [u64::MAX, u32::MAX.into(), 1 << 48, 1 << 63][edge % 4] - self.byte() as u64 % 2,
        }
    }

    pub fn text(&mut self) -> String {
        match self.byte() {
            0..130 => self.favourite.0.clone(),
            130..170 => {
                let index = self.byte();
                self.words.get(index % self.words.len().max(1)).cloned().unwrap_or_default()
            }
            index @ 170..240 => PLAIN[index % PLAIN.len()].into(),
            index @ 240..248 => HOSTILE[index % HOSTILE.len()].into(),
            248 => "日".repeat(self.byte() * 8),
            _ => String::from_utf8_lossy(&(0..self.byte()).map(|_| self.byte() as u8).collect::<Vec<_>>()).into(),
        }
    }
}

impl tenure_component::Arguments for Source<'_> {
    fn next<T: DeserializeOwned>(&mut self) -> T {
        T::deserialize(self).expect("every type of the contract can be made")
    }
}

struct Items<'s, 'a>(&'s mut Source<'a>, usize);

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        let Some(left) = self.1.checked_sub(1) else { return Ok(None) };
        self.1 = left;
        seed.deserialize(&mut *self.0).map(Some)
    }
}

impl<'de> de::EnumAccess<'de> for Items<'_, '_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self), Error> {
        Ok((seed.deserialize((self.0.byte() % self.1).into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Items<'_, '_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self.0)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Items(self.0, length))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.tuple_variant(fields.len(), visitor)
    }
}

impl<'de> de::Deserializer<'de> for &mut Source<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_string(self.text())
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.byte() > 180)
    }

    fn deserialize_u8<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u8(self.byte() as u8)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u32(self.number() as u32)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(self.number())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.byte() > 170 { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.byte() {
            0 => visitor.visit_seq(SeqDeserializer::new(std::iter::empty::<u8>())),
            255 => visitor.visit_seq(Items(self, 200)),
            length => visitor.visit_seq(Items(self, 1 + length / 100)),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, fields: &[&str], visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Items(self, fields.len()))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, cases: &[&str], visitor: V) -> Result<V::Value, Error> {
        visitor.visit_enum(Items(self, cases.len()))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u16 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct map
        identifier ignored_any
    }
}
