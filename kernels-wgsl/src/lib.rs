//! The ptxplay gallery.
