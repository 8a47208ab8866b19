//! Compiled rules: closures that are cheap to clone and to call.

use std::any::Any;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::{Arc, OnceLock};

use super::Cx;
use crate::state::SiteSet;

struct Described<F: ?Sized> {
    /// What the closure does, in the terms of later modules.
    shapes: [OnceLock<Arc<dyn Any + Send + Sync>>; 2],
    run: F,
}

/// A shared closure with its address at hand, which spares each call a load and the arithmetic to find it.
struct Handle<F: ?Sized> {
    run: NonNull<F>,
    owner: Arc<Described<F>>,
}

// SAFETY: it is an `Arc`, and a shared reference to what that keeps alive.
unsafe impl<F: ?Sized + Send + Sync> Send for Handle<F> {}
// SAFETY: the same.
unsafe impl<F: ?Sized + Send + Sync> Sync for Handle<F> {}

impl<F: ?Sized> Handle<F> {
    fn new(owner: Arc<Described<F>>) -> Self {
        Self { run: NonNull::from(&owner.run), owner }
    }

    #[inline(always)]
    fn run(&self) -> &F {
        // SAFETY: the owner keeps the closure alive and in place, and never changes it.
        unsafe { self.run.as_ref() }
    }
}

macro_rules! closure {
    ($(#[$doc:meta])* $name:ident $(<$result:ident>)? ($($argument:ident: $type:ty),*) $(-> $returns:ty)?) => {
        $(#[$doc])*
        pub struct $name $(<$result>)? (Handle<dyn Fn(&mut Cx<'_>, $($type),*) $(-> $returns)? + Send + Sync>);

        #[allow(dead_code, reason = "not every kind of closure is tuned or described")]
        impl $(<$result>)? $name $(<$result>)? {
            pub fn new(run: impl Fn(&mut Cx<'_>, $($type),*) $(-> $returns)? + Send + Sync + 'static) -> Self {
                Self(Handle::new(Arc::new(Described { run, shapes: Default::default() })))
            }

            /// Attaches a description of what it does. A third is dropped.
            pub fn described(self, shape: impl Any + Send + Sync) -> Self {
                self.describe(Arc::new(shape));
                self
            }

            pub fn describe(&self, shape: Arc<dyn Any + Send + Sync>) {
                self.0.owner.shapes.iter().find(|place| place.get().is_none()).map(|place| place.set(shape));
            }

            pub fn shape<Shape: Any>(&self) -> Option<&Shape> {
                self.0.owner.shapes.iter().find_map(|shape| shape.get()?.downcast_ref())
            }

            /// The same, compiled a second time for processors with newer instructions. Mark it `#[inline(always)]`.
            pub fn tuned(run: impl Fn(&mut Cx<'_>, $($type),*) $(-> $returns)? + Send + Sync + 'static) -> Self {
                #[cfg(target_arch = "x86_64")]
                if crate::state::detect_instructions() {
                    // SAFETY: the processor has these instructions.
                    return unsafe { Self::with_instructions(run) };
                }
                Self::new(run)
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            #[allow(clippy::redundant_closure, reason = "a closure takes on the features of the function around it")]
            fn with_instructions(run: impl Fn(&mut Cx<'_>, $($type),*) $(-> $returns)? + Send + Sync + 'static) -> Self {
                Self::new(move |cx, $($argument),*| run(cx, $($argument),*))
            }
        }

        impl $(<$result>)? Clone for $name $(<$result>)? {
            fn clone(&self) -> Self {
                Self(Handle::new(self.0.owner.clone()))
            }
        }

        impl $(<$result>)? Deref for $name $(<$result>)? {
            type Target = dyn Fn(&mut Cx<'_>, $($type),*) $(-> $returns)? + Send + Sync;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                self.0.run()
            }
        }
    };
}

closure! {
    /// A rule with a value.
    Eval<T>() -> T
}

closure! {
    /// Makes offers. Within a loop over pieces, it does so for a whole set of them, given by their sites.
    Plan(origins: &SiteSet)
}

closure! {
    /// Keeps some of a set of sites.
    Narrow(sites: SiteSet) -> SiteSet
}
