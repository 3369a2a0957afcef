//! Plans the work of grading, feeds it to the workers and gathers the results.

mod attached;
mod blob;
mod check_files;
mod check_output;
pub mod deadline;
mod engine;
mod execute;
mod grade;
mod graders;
mod identity;
mod job;
mod judged_run;
pub mod kept_outputs;
mod list_tests;
mod parallel;
mod passes;
mod prepared;
mod queue;
mod reruns;
mod samples;
mod saved;
mod selection;
mod slow_spells;
mod solution;
mod test_run;
mod validate;

pub use blob::Blob;
pub use engine::{Engine, EngineOptions, Worker};
pub use execute::execute;
pub use prepared::{CaseData, PreparedProblem, TOOL_TIME};
pub use samples::Sample;
pub use saved::{open_saved, open_whole_run};
pub use selection::{KeptOutputs, Selection};
pub use solution::Solution;
