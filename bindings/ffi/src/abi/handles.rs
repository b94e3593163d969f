//! Objects behind numbers. A number is never given twice, so a stale one is an error and no dangling pointer.

use std::any::{Any, type_name};
use std::collections::BTreeMap;
use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError,
};

use crate::{Error, Result, Status};

/// An object's number, or 0 for none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Handle(u64);

struct Registry {
    last: u64,
    objects: BTreeMap<u64, Arc<dyn Any + Send + Sync>>,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry { last: 0, objects: BTreeMap::new() });

fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An object, which lives on until the call ends even if it is freed meanwhile.
pub struct Object<T>(Arc<RwLock<T>>);

impl<T: Any + Send + Sync> Object<T> {
    pub fn register(value: T) -> Handle {
        Self(Arc::new(RwLock::new(value))).new_handle()
    }

    fn new_handle(&self) -> Handle {
        let mut registry = registry();
        registry.last += 1;
        let number = registry.last;
        registry.objects.insert(number, self.0.clone());
        Handle(number)
    }

    pub fn find(handle: Handle) -> Result<Self> {
        let found = registry().objects.get(&handle.0).cloned();
        let problem = if handle.0 == 0 {
            "is null"
        } else {
            "was freed, was only lent to a rule, or never existed"
        };
        let object = found.and_then(|object| object.downcast().ok());
        object.map(Self).ok_or_else(|| Self::error(Status::InvalidHandle, problem))
    }

    pub fn find_optional(handle: Handle) -> Result<Option<Self>> {
        (handle.0 != 0).then(|| Self::find(handle)).transpose()
    }

    /// The null handle is ignored, as by C's `free`.
    pub fn free(handle: Handle) -> Result<()> {
        // This last reference is dropped after the registry is unlocked.
        let _object = Self::find_optional(handle)?;
        unregister(handle);
        Ok(())
    }

    /// It never waits, since the holder may be the call that runs this rule.
    pub fn read(&self) -> Result<RwLockReadGuard<'_, T>> {
        self.0.try_read().map_err(Self::locked)
    }

    pub fn write(&self) -> Result<RwLockWriteGuard<'_, T>> {
        self.0.try_write().map_err(Self::locked)
    }

    /// Gives a value a handle for the length of a call.
    pub fn lend(value: &mut T, borrower: impl FnOnce(Handle))
    where
        T: Clone,
    {
        let object = Self(Arc::new(RwLock::new(value.clone())));
        let handle = object.new_handle();
        borrower(handle);
        unregister(handle);
        std::mem::swap(value, &mut object.0.write().unwrap_or_else(PoisonError::into_inner));
    }

    fn locked<Guard>(error: TryLockError<Guard>) -> Error {
        match error {
            TryLockError::WouldBlock => Self::error(Status::Busy, "is in use by another call"),
            TryLockError::Poisoned(_) => {
                Self::error(Status::Internal, "was broken by an earlier bug")
            }
        }
    }

    fn error(status: Status, problem: &str) -> Error {
        let name = type_name::<T>().rsplit("::").next().unwrap_or_default();
        Error::new(status, format!("the {name} {problem}"))
    }
}

fn unregister(handle: Handle) {
    let mut registry = registry();
    registry.objects.remove(&handle.0);
    // An emptied map keeps a node, which a leak checker would report.
    if registry.objects.is_empty() {
        registry.objects = BTreeMap::new();
    }
}
