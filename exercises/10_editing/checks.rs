//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{AMBIGUOUS, EXISTS, NO_FILE, NOT_FOUND, edit};
use kit::check::{check, same};

const CODE: Option<&str> = Some("n = todo.pop();\nlog(n);\n");

fn expect(file: Option<&str>, old: &str, new: &str, want: Result<&str, &'static str>) {
    same(
        &format!("edit({file:?}, {old:?}, {new:?})"),
        edit(file, old, new),
        want.map(String::from),
    );
}

fn main() {
    check(
        [
            "One place changes, and nothing else",
            "The model writes only what changes, so it cannot damage the rest by copying it badly. An empty `new` \
             deletes.",
        ],
        [
            "只改一处，其余不动",
            "模型只需写出要改的部分，就不会把别处抄错。`new` 为空就是删除。",
        ],
        || {
            expect(CODE, "pop", "shift", Ok("n = todo.shift();\nlog(n);\n"));
            expect(CODE, "log(n);\n", "", Ok("n = todo.pop();\n"));
        },
    );
    check(
        [
            "Text that is not there is refused",
            "replace() quietly does nothing when there is no match. The model would then tell the user of a change \
             that was never made.",
        ],
        [
            "找不到原文就报错",
            "没有匹配时，replace() 什么也不做，也不报错。模型就会告诉用户“改好了”，其实根本没改。",
        ],
        || {
            expect(CODE, "stack.pop()", "queue.shift()", Err(NOT_FOUND));
        },
    );
    check(
        [
            "Text that is there twice is refused",
            "Never guess which place was meant: a wrong edit is worse than none. Two places may even overlap, and \
             matches() counts those as one.",
        ],
        [
            "原文出现多处也报错",
            "不要猜模型指的是哪一处，改错比不改更糟。两处匹配还可能互相重叠，matches() 只会数出一处。",
        ],
        || {
            expect(CODE, ");", ")", Err(AMBIGUOUS));
            expect(Some("}\n}\n}\n"), "}\n}\n", "}\n", Err(AMBIGUOUS));
        },
    );
    check(
        [
            "An empty `old` creates a file, and never overwrites one",
            "A model that has not looked may \"create\" a file that holds somebody's work. Each refusal names its \
             own remedy.",
        ],
        [
            "`old` 为空时新建文件，但绝不覆盖",
            "模型没看过目录，就可能“新建”一个已有的文件，把别人的代码冲掉。不同的错误要给出各自的解决办法。",
        ],
        || {
            expect(None, "", "log(1);", Ok("log(1);"));
            expect(CODE, "", "log(1);", Err(EXISTS));
            expect(None, "pop", "shift", Err(NO_FILE));
        },
    );
    kit::done!();
}
