//! Splitting a program's command line into words, as a Unix shell does but keeping the backslashes of Windows paths.

/// Stands in for a backslash that is to be kept. No system allows it in a command.
const KEPT: char = '\0';

/// The program and its arguments.
pub(super) fn split(command: &str) -> Result<Vec<String>, String> {
    split_as_on(cfg!(windows), command)
}

/// On Windows a backslash never escapes. Elsewhere it escapes anything but a letter or a digit, which need no escape.
fn split_as_on(windows: bool, command: &str) -> Result<Vec<String>, String> {
    if command.contains(KEPT) {
        return Err("the command holds a NUL character".into());
    }
    let mut marked = String::new();
    let mut rest = command.chars().peekable();
    while let Some(character) = rest.next() {
        if character != '\\' {
            marked.push(character);
        } else if !windows && let Some(escaped) = rest.next_if(|next| !next.is_alphanumeric()) {
            marked.extend([character, escaped]);
        } else {
            marked.push(KEPT);
        }
    }
    let words = shell_words::split(&marked).map_err(|fault| fault.to_string())?;
    Ok(words.iter().map(|word| word.replace(KEPT, "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes_everywhere() {
        for windows in [false, true] {
            let split = |command| split_as_on(windows, command).unwrap();
            assert_eq!(split(r"C:\edax\edax.exe -gtp"), [r"C:\edax\edax.exe", "-gtp"]);
            assert_eq!(split(r#""C:\O'Hara\a b.exe" '.\c d'"#), [r"C:\O'Hara\a b.exe", r".\c d"]);
        }
    }

    #[test]
    fn on_windows_a_backslash_never_escapes() {
        let words = split_as_on(true, r#"\\host\_a\..\b.exe data\ "C:\my data\" -q"#).unwrap();
        assert_eq!(words, [r"\\host\_a\..\b.exe", r"data\", r"C:\my data\", "-q"]);
    }

    #[test]
    fn elsewhere_escapes_work_as_in_a_shell() {
        let command = r#"my\ engine C:\\edax \"a\' "b\"\n" 'c\' 'd\\e' f\"#;
        assert_eq!(split_as_on(false, command).unwrap(), shell_words::split(command).unwrap());
        assert!(split_as_on(false, "a 'b").is_err() && split_as_on(false, "a\0b").is_err());
    }
}
