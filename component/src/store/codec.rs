//! Records as JSON. Fields that a later version added survive a rewrite by this one.

use crate::error::{Code, Result};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

pub fn encode(record: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(512);
    serde_json::to_writer(&mut bytes, record).expect("records have only string keys");
    bytes
}

/// Records that every call reads and writes leave such fields out, which halves the work.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub fn decode<T: DeserializeOwned>(key: &str, bytes: &[u8]) -> Result<T> {
    // Checking the whole at once is faster than the parser's check of each string.
    let text = str::from_utf8(bytes).map_err(|error| damaged(key, error.valid_up_to() + 1))?;
    serde_json::from_str(text).map_err(|error| damaged(key, error.column()))
}

/// Fields that this version does not know, each under its path.
pub type Foreign = Vec<(Vec<String>, Value)>;

/// Decodes a record that may be written again.
pub fn decode_keeping<T: DeserializeOwned + Serialize>(key: &str, bytes: &[u8]) -> Result<(T, Foreign)> {
    let record: T = decode(key, bytes)?;
    let known = encode(&record);
    let mut foreign = Foreign::new();
    if known != bytes {
        find_foreign(decode(key, bytes)?, &decode(key, &known)?, &mut Vec::new(), &mut foreign);
    }
    Ok((record, foreign))
}

fn find_foreign(stored: Value, known: &Value, path: &mut Vec<String>, found: &mut Foreign) {
    let (Value::Object(stored), Value::Object(known)) = (stored, known) else { return };
    for (name, value) in stored {
        let counterpart = known.get(&name);
        path.push(name);
        match counterpart {
            Some(known) => find_foreign(value, known, path, found),
            None => found.push((path.clone(), value)),
        }
        path.pop();
    }
}

/// Puts foreign fields back wherever the object that had them still exists.
pub fn graft(bytes: Vec<u8>, foreign: &Foreign) -> Vec<u8> {
    let Ok(mut record) = serde_json::from_slice::<Value>(&bytes) else { return bytes };
    for (path, value) in foreign {
        let Some((name, parents)) = path.split_last() else { continue };
        let parent = parents.iter().try_fold(&mut record, |object, name| object.get_mut(name));
        if let Some(Value::Object(object)) = parent {
            object.entry(name).or_insert_with(|| value.clone());
        }
    }
    encode(&record)
}

/// The parser's own message is left out, because it can quote the record, which may be a user's text.
fn damaged(key: &str, column: usize) -> crate::contract::Error {
    Code::StoreCorrupt.error(format!("the record {key} is damaged at column {column}"))
}
