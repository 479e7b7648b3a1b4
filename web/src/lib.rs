//! The ptxplay page.
