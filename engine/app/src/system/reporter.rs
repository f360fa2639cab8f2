//! How long work tells whoever started it of its course.

pub trait Reporter {
    /// Names a long step that cannot report its own progress.
    fn announce(&self, text: &str);

    /// Shows how the work is going. It is cheap to call often.
    fn progress(&self, text: &dyn Fn() -> String);

    /// Says something beside the result.
    fn remark(&self, text: &str);
}
