//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{read_order, take_order};
use kit::check::{check, end_of, has, refused, request, same};
use kit::{Model, message};

const GOOD: &str = r#"{"item": "lamp", "quantity": 2}"#;
const BAD: &str = r#"{"item": "lamp", "quantity": "two"}"#;

fn main() {
    check(
        [
            "A good order is read",
            "JSON may have its fields in any order, and spaces anywhere. Let the parser deal with that.",
        ],
        [
            "能读出正确的订单",
            "JSON 的字段顺序和空白都不固定，交给解析器处理就好。",
        ],
        || {
            for reply in [GOOD, "{\n  \"quantity\": 2,\n  \"item\": \"lamp\"\n}"] {
                same(
                    &format!("read_order({reply:?})"),
                    read_order(reply),
                    Ok(("lamp".into(), 2)),
                );
            }
        },
    );
    check(
        [
            "A bad order is refused, and the error says why",
            "Valid JSON is not yet a valid order. The model reads the error, so the error must name what to change.",
        ],
        [
            "拒绝错误的订单，并说明原因",
            "合法的 JSON 不等于合法的订单。错误信息是给模型看的，要写明该改哪里。",
        ],
        || {
            for (reply, part) in [
                ("Two lamps, of course!", "JSON"),
                (r#"{"item": "sofa", "quantity": 1}"#, "item"),
                (r#"{"quantity": 1}"#, "item"),
                (BAD, "quantity"),
                (r#"{"item": "mug", "quantity": 0}"#, "quantity"),
                (r#"{"item": "mug", "quantity": -3}"#, "quantity"),
            ] {
                let what = format!("read_order({reply:?})");
                has(&what, &refused(&what, read_order(reply)), part);
            }
        },
    );
    check(
        [
            "A good reply takes one request",
            "Each request costs time and money, so ask again only after a failure.",
        ],
        [
            "回复正确时只请求一次",
            "每次请求都要花时间和钱，失败了才值得重试。",
        ],
        || {
            let order = take_order(&mut Model::scripted(&[GOOD]), "Two lamps.");
            same("take_order(…)", order, Ok(("lamp".into(), 2)));
        },
    );
    check(
        [
            "A bad reply goes back with its error",
            "At temperature 0 the same request gets the same reply. The model needs to see what it wrote, and what was wrong.",
        ],
        [
            "把错误的回复连同原因一起发回去",
            "温度为 0 时，同样的请求只会得到同样的回复。要让模型看到自己写了什么、错在哪里。",
        ],
        || {
            let mut model = Model::scripted(&[BAD, GOOD]);
            let order = take_order(&mut model, "Two lamps.");
            same("take_order(…)", order, Ok(("lamp".into(), 2)));
            let second = model.request(2);
            let before_last = second.iter().rev().nth(1).cloned();
            same(&request(2), before_last, Some(message("assistant", BAD)));
            has(&end_of(2), &model.last_of(2).content, "quantity");
        },
    );
    check(
        [
            "Two bad replies are an error",
            "Some messages hold no order at all. A program that asks until it gets one will get an invented one.",
        ],
        [
            "两次都不对就报错",
            "有些话里根本没有订单。一直追问下去，得到的只会是模型编出来的订单。",
        ],
        || {
            let order = take_order(&mut Model::scripted(&[BAD, BAD]), "Hello.");
            refused("take_order(…)", order);
        },
    );
    kit::done!();
}
