//! Compiled rules: closures that are cheap to clone and to call.

use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;

use super::Cx;
use crate::board::Site;
use crate::equipment::Player;
use crate::state::{Register, SiteSet};

/// A shared closure with its address at hand, which spares each call a load and the arithmetic to find it.
struct Handle<F: ?Sized> {
    run: NonNull<F>,
    owner: Arc<F>,
}

// SAFETY: it is an `Arc`, and a shared reference to what that keeps alive.
unsafe impl<F: ?Sized + Send + Sync> Send for Handle<F> {}
// SAFETY: the same.
unsafe impl<F: ?Sized + Send + Sync> Sync for Handle<F> {}

impl<F: ?Sized> Handle<F> {
    fn new(owner: Arc<F>) -> Self {
        Self { run: NonNull::from(&*owner), owner }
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

        #[allow(dead_code, reason = "not every kind of closure is tuned")]
        impl $(<$result>)? $name $(<$result>)? {
            pub fn new(run: impl Fn(&mut Cx<'_>, $($type),*) $(-> $returns)? + Send + Sync + 'static) -> Self {
                Self(Handle::new(Arc::new(run)))
            }

            /// The same, compiled a second time for processors with newer instructions. Mark it `#[inline(always)]`.
            #[allow(clippy::redundant_closure, reason = "or the vtable's `call_once` would hold a third copy")]
            pub fn tuned(run: impl Fn(&mut Cx<'_>, $($type),*) $(-> $returns)? + Send + Sync + 'static) -> Self {
                #[cfg(target_arch = "x86_64")]
                if crate::state::detect_avx2_bmi2() {
                    // SAFETY: the processor has these instructions.
                    return unsafe { Self::with_avx2_bmi2(run) };
                }
                Self::new(move |cx, $($argument),*| run(cx, $($argument),*))
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            #[allow(clippy::redundant_closure, reason = "a closure takes on the features of the function around it")]
            fn with_avx2_bmi2(run: impl Fn(&mut Cx<'_>, $($type),*) $(-> $returns)? + Send + Sync + 'static) -> Self {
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
    /// Proposes candidates. Within a loop over pieces, it does so for a whole set of them, given by their sites.
    Generate(origins: &SiteSet)
}

closure! {
    /// Keeps some of a set of sites.
    Narrow(sites: SiteSet) -> SiteSet
}

closure! {
    /// False only if none of some moves of a player can end on a site.
    MayReach(player: Player, target: Site) -> bool
}

/// A rule that gives a number. Most are a constant or a register, and those are read without a call.
#[derive(Clone)]
pub struct Operand {
    /// The register, and a constant to add to it.
    pub leaf: Option<(Register, i32)>,
    pub run: Eval<i32>,
}

impl Operand {
    #[inline(always)]
    pub fn eval(&self, cx: &mut Cx<'_>) -> i32 {
        match self.leaf {
            Some((register, offset)) => cx.get(register).wrapping_add(offset),
            None => (self.run)(cx),
        }
    }
}
