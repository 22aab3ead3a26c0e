//! A suite's results as JUnit XML, which CI services show.

use std::path::Path;
use std::{fs, io};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Ended, Status};
use crate::files::at;
use crate::text::visible;

const NAME: &str = "glasstty flow";

impl Ended {
    /// A flow that is blocked has tested nothing, so it is an error and not a skip.
    pub(crate) fn write_junit(all: &[Self], file: &Path) -> io::Result<()> {
        let (mut report, mut suite) = (Report::new(NAME), TestSuite::new(NAME));
        let time = all.iter().map(|ended| ended.duration).sum();
        suite.add_test_cases(all.iter().map(Self::test_case)).set_time(time);
        report.add_test_suite(suite).set_time(time);
        let xml = report.to_string().map_err(io::Error::other)?;
        file.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(file, xml))
            .map_err(at(file))
    }

    fn test_case(&self) -> TestCase {
        let (kind, message, details) = match &self.run {
            Ok(run) => {
                let kind = if run.status == Status::Blocked {
                    NonSuccessKind::Error
                } else {
                    NonSuccessKind::Failure
                };
                (
                    (run.status != Status::Passed).then_some(kind),
                    run.reason.clone().unwrap_or_default(),
                    run.to_string(),
                )
            }
            Err(error) => (Some(NonSuccessKind::Error), error.to_string(), error.to_string()),
        };
        let mut status = kind.map_or(TestCaseStatus::success(), TestCaseStatus::non_success);
        status
            .set_message(for_xml(&message))
            .set_description(Vec::from_iter(details.lines().map(for_xml)).join("\n"));
        let mut case = TestCase::new(for_xml(&self.name), status);
        case.set_classname("flow").set_time(self.duration);
        case
    }
}

/// XML has no way to hold controls, or these two.
fn for_xml(line: &str) -> String {
    visible(line).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
