//! Records as JSON. Fields that a later version added survive a rewrite by this one.

use crate::error::{Code, Result};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

pub fn encode(record: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(record).expect("records have only string keys")
}

pub fn decode<T: DeserializeOwned>(key: &str, bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|error| damaged(key, &error))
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

fn damaged(key: &str, error: &serde_json::Error) -> crate::contract::Error {
    // The parser's own message can quote the record, which may be a user's text.
    Code::StoreCorrupt.error(format!("the record {key} is damaged at column {}", error.column()))
}
