//! Python objects as JSON values, and back.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde_json::{Number, Value};

/// Above the highest `json_depth`, so that only a cycle is likely to reach it.
const DEEPEST: usize = 120;

/// What is wrong, and where, innermost step first.
struct Misfit {
    is_type: bool,
    reason: String,
    path: Vec<String>,
}

fn misfit(is_type: bool, reason: impl Into<String>) -> Misfit {
    Misfit { is_type, reason: reason.into(), path: Vec::new() }
}

impl Misfit {
    fn under(mut self, step: String) -> Self {
        self.path.push(step);
        self
    }
}

/// The error has the field and the reason as its two arguments.
pub fn to_json(object: &Bound<'_, PyAny>) -> PyResult<Value> {
    convert(object, 0).map_err(|Misfit { is_type, reason, path }| {
        let field =
            path.iter().rev().take(12).map(String::as_str).collect::<String>().trim_start_matches('.').to_owned();
        if is_type { PyTypeError::new_err((field, reason)) } else { PyValueError::new_err((field, reason)) }
    })
}

fn text(string: &Bound<'_, PyString>) -> Result<String, Misfit> {
    string.to_str().map(Into::into).map_err(|_| misfit(false, "has a lone surrogate"))
}

fn convert(object: &Bound<'_, PyAny>, depth: usize) -> Result<Value, Misfit> {
    if depth > DEEPEST {
        Err(misfit(false, "nests too deeply, or contains itself"))
    } else if object.is_none() {
        Ok(Value::Null)
    } else if let Ok(string) = object.cast::<PyString>() {
        text(string).map(Value::String)
    } else if let Ok(flag) = object.cast::<PyBool>() {
        Ok(flag.is_true().into())
    } else if object.is_instance_of::<PyInt>() {
        let number = object.extract::<i64>().map(Value::from).or_else(|_| object.extract::<u64>().map(Value::from));
        number.map_err(|_| misfit(false, "does not fit in 64 bits"))
    } else if let Ok(float) = object.cast::<PyFloat>() {
        Number::from_f64(float.value()).map(Value::Number).ok_or_else(|| misfit(false, "is not a finite number"))
    } else if let Ok(dict) = object.cast::<PyDict>() {
        let entry = |(key, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
            let key = text(key.cast::<PyString>().map_err(|_| misfit(true, "has a key that is not a str"))?)?;
            let value = convert(&value, depth + 1).map_err(|misfit| misfit.under(format!(".{key}")))?;
            Ok((key, value))
        };
        dict.iter().map(entry).collect::<Result<_, _>>().map(Value::Object)
    } else if let Ok(list) = object.cast::<PyList>() {
        items(list.iter(), depth)
    } else if let Ok(tuple) = object.cast::<PyTuple>() {
        items(tuple.iter(), depth)
    } else {
        let kind = object.get_type().name().map_or_else(|_| "object".into(), |name| name.to_string());
        Err(misfit(true, format!("cannot be of type {kind}")))
    }
}

fn items<'py>(items: impl Iterator<Item = Bound<'py, PyAny>>, depth: usize) -> Result<Value, Misfit> {
    items
        .enumerate()
        .map(|(index, item)| convert(&item, depth + 1).map_err(|misfit| misfit.under(format!("[{index}]"))))
        .collect()
}

pub fn from_json<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => py.None().into_bound_py_any(py),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Number(number) => match number.as_i128() {
            Some(whole) => whole.into_bound_py_any(py),
            None => number.as_f64().into_bound_py_any(py),
        },
        Value::Array(items) => {
            items.iter().map(|item| from_json(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Object(entries) => {
            let dict = PyDict::new(py);
            entries.iter().try_for_each(|(key, value)| dict.set_item(key, from_json(py, value)?))?;
            Ok(dict.into_any())
        }
    }
}
