//! The bridge, for Python. No thread of Tenure's ever takes the GIL, so the interpreter can exit at any moment.

mod bell;
mod values;

use bell::Bell;
use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use std::ffi::OsString;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Wake, Waker};
use std::time::{Duration, Instant};
use tenure_bridge::{Answer, Failure};

/// How often a blocking call lets Python handle signals.
const BETWEEN_SIGNALS: Duration = Duration::from_millis(50);
/// For this long a call is polled without taking the GIL back.
const QUICK: Duration = Duration::from_millis(1);

pyo3::create_exception!(tenure._native, Refused, PyException, "Its argument is Tenure's error, as a dict.");

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn conclude(py: Python<'_>, answer: Answer) -> PyResult<Bound<'_, PyAny>> {
    match answer {
        Ok(value) => values::from_json(py, &value),
        Err(Failure::Refused(error)) => {
            Err(Refused::new_err(values::from_json(py, &serde_json::json!(error))?.unbind()))
        }
        Err(Failure::Argument { field, reason }) => Err(PyTypeError::new_err((field, reason))),
    }
}

#[pyclass(frozen, module = "tenure._native")]
struct Realm(tenure_bridge::Realm);

struct Unpark(std::thread::Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

#[pymethods]
impl Realm {
    #[new]
    fn new() -> PyResult<Self> {
        tenure::guard_forks();
        Ok(Self(tenure_bridge::Realm::new()?))
    }

    /// Waits without the GIL. A signal's exception cancels the call, and so does `timeout`, with `TimeoutError`.
    #[pyo3(signature = (method, params, timeout = None))]
    fn call<'py>(
        &self,
        py: Python<'py>,
        method: &str,
        params: &Bound<'py, PyAny>,
        timeout: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (mut call, started) = (self.0.call(method, values::to_json(params)?), Instant::now());
        let patience = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or(Duration::MAX);
        let waker = Waker::from(Arc::new(Unpark(std::thread::current())));
        let mut polled = call.poll(&waker);
        loop {
            if let Poll::Ready(answer) = polled {
                return conclude(py, answer);
            }
            let left = patience.saturating_sub(started.elapsed());
            if left.is_zero() {
                return Err(pyo3::exceptions::PyTimeoutError::new_err(()));
            }
            polled = py.detach(|| {
                loop {
                    std::thread::park_timeout(left.min(BETWEEN_SIGNALS));
                    let polled = if started.elapsed() < QUICK { call.poll(&waker) } else { return Poll::Pending };
                    if polled.is_ready() {
                        return polled;
                    }
                }
            });
            if polled.is_pending() {
                // Signals come first, so that an interrupted call takes nothing.
                py.check_signals()?;
                polled = call.poll(&waker);
            }
        }
    }

    /// A call for an event loop to poll. `bell` is rung with `id` when it should be polled again.
    fn start(&self, method: &str, params: &Bound<'_, PyAny>, bell: &Bell, id: u64) -> PyResult<Call> {
        let waker = bell.waker(id);
        Ok(Call { call: Mutex::new(Some(self.0.call(method, values::to_json(params)?))), waker })
    }

    /// Drops a handle whose object was collected.
    fn forget(&self, handle: u64) {
        self.0.forget(handle);
    }
}

#[pyclass(frozen, module = "tenure._native")]
struct Call {
    call: Mutex<Option<tenure_bridge::Call>>,
    waker: Waker,
}

#[pymethods]
impl Call {
    /// A tuple of the call's value once it is over, and `None` before that.
    fn poll<'py>(&self, py: Python<'py>) -> PyResult<Option<(Bound<'py, PyAny>,)>> {
        let polled = lock(&self.call).as_mut().map(|call| call.poll(&self.waker));
        let Some(Poll::Ready(answer)) = polled else { return Ok(None) };
        self.cancel();
        conclude(py, answer).map(|value| Some((value,)))
    }

    fn cancel(&self) {
        lock(&self.call).take();
    }
}

/// Runs the `tenure` command, and gives its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>, itself: Vec<String>) -> u8 {
    py.detach(|| tenure_cli::main(arguments, itself))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Bell, Call, Realm, Refused, run_command};
}
