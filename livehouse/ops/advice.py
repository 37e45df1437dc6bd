"""For each thing that can go wrong: what it is, what the house does meanwhile, and what to do."""

from typing import NamedTuple

from livehouse.core.show import Text


class Advice(NamedTuple):
    text: Text  # may hold {name}
    doing: Text
    fix: Text


_DOCTOR = Text("livehouse doctor で直し方を確認してください。", "Run `livehouse doctor` for the fix.")
_DISK = Text(
    "ディスクの空きを確認してください。", "Check the disk's free space, then run `livehouse doctor`."
)
_BUG = Text(
    "再起動し、ログを添えて不具合を報告してください。", "Restart it, and report the bug with the log."
)
_WAIT_FOR_ANTHROPIC = Text(
    "待てば戻ります。1時間続くなら、回線と status.anthropic.com を確認してください。",
    "Wait. After an hour, check the network and status.anthropic.com, or run `livehouse doctor`.",
)
_RECONNECTING = Text(
    "再接続を続けています。その間、ここからの投げ銭は届きません。",
    "It keeps reconnecting. Tips from there do not arrive meanwhile.",
)
_RULES_AND_RETRY = Text(
    "台本で進行しながら、再試行しています。投げ銭は入金されます。",
    "The show goes on from written lines, and the model is tried again. Tips are still credited.",
)
_PUT_ON_AIR = Text(
    "OBSのブラウザソースを再読み込みするか、livehouse broadcast を起動してください。"
    "ほかの方法で画面を取り込むときは、URLに ?on_air=1 を付けます。",
    "Open OBS and refresh the browser source, or start `livehouse broadcast`. "
    "To capture the screen in any other way, add ?on_air=1 to its address.",
)
_NOT_ON_AIR = Text(
    "配信には何も映っていません。投げ銭は入金されます。",
    "Viewers see nothing of the house. Tips are still credited.",
)


def _llm(ja: str, en: str, fix: Text) -> Advice:
    return Advice(
        Text(f"LLMの代わりに台本で進行中（{ja}）", f"The rules stand in for the LLM ({en})"),
        _RULES_AND_RETRY,
        fix,
    )


def _feed_down(doing: Text, fix: Text) -> Advice:
    return Advice(Text("{name} に接続できません", "{name} is down"), doing, fix)


_BAD_REPLY = Text(
    "たまになら何もしなくて大丈夫です。続くなら、LIVEHOUSE_MODEL と、変更したプロンプトを確認してください。",
    "Nothing, if it is rare. If it lasts, check LIVEHOUSE_MODEL and any prompt that you changed.",
)

ADVICE = {
    "save": Advice(
        Text("保存できません", "The house cannot save"),
        Text(
            "進行を止め、毎秒保存を試しています。届いた投げ銭は待機中です。",
            "The show waits, and tries each second. New tips wait.",
        ),
        Text(
            "再起動せずに、ディスクの空きを作ってください。",
            "Do not restart. Free some disk space, and it goes on by itself.",
        ),
    ),
    "bug": Advice(
        Text("不具合で止まっています", "The house has stopped on a bug"),
        Text(
            "進行は止まっていますが、投げ銭は入金されます。",
            "The show stands still. Tips are still credited.",
        ),
        _BUG,
    ),
    "mechanic": Advice(
        Text("{name} を止めました", "The mechanic {name} is set aside"),
        Text(
            "この機能なしで進行しています。投げ銭は入金されます。",
            "The show goes on without it. Tips are still credited.",
        ),
        _BUG,
    ),
    "backup": Advice(
        Text("バックアップに失敗しました", "A backup failed"),
        Text(
            "配信と保存は続いています。あとで再試行します。",
            "The show and its save go on. The backup is tried again later.",
        ),
        _DISK,
    ),
    "feed down": _feed_down(_RECONNECTING, _DOCTOR),
    "feed quota": _feed_down(
        Text(
            "今日のAPIクォータを使い切りました。投げ銭はリセット後に入金されます。",
            "Today's API quota is spent. Tips are credited once it resets.",
        ),
        Text(
            "太平洋時間0時（日本時間16時か17時）まで、配信を終了しないでください。",
            "Keep this broadcast running until midnight Pacific. `livehouse doctor` checks the settings.",
        ),
    ),
    "feed signature": _feed_down(
        Text(
            "署名サーバーの回数制限の中で再接続しています。その間のギフトは届かないことがあります。",
            "It reconnects as often as the sign server allows. Gifts sent meanwhile may be lost.",
        ),
        Text(
            "SIGN_API_KEY を設定・確認して、再起動してください。",
            "Set or check SIGN_API_KEY, which allows many more, and restart.",
        ),
    ),
    "feed captcha": _feed_down(
        Text(
            "YouTubeがこのマシンに確認画面を出しています。再試行を続けています。",
            "It keeps looking for the broadcast.",
        ),
        Text("YOUTUBE_API_KEY を設定して、再起動してください。", "Set YOUTUBE_API_KEY, and restart."),
    ),
    "feed waiting": Advice(
        Text("{name} で配信が見つかりません", "{name} is waiting"),
        Text("配信が始まるのを待っています。", "It looks for the broadcast every minute."),
        Text("配信が続いているか確認してください。", "Check that you are still streaming."),
    ),
    "feed degraded": Advice(
        Text("{name} の受信が遅れています", "{name} is degraded"),
        Text(
            "遅い経路で受信しています。投げ銭は遅れて届きます。",
            "It reads by a slower way. Tips arrive, but late.",
        ),
        _DOCTOR,
    ),
    "llm timeout": _llm("応答が遅い", "it answers too slowly", _WAIT_FOR_ANTHROPIC),
    "llm unavailable": _llm("接続できない", "it cannot be reached", _WAIT_FOR_ANTHROPIC),
    "llm overloaded": _llm("混雑中", "it is overloaded", _WAIT_FOR_ANTHROPIC),
    "llm rate_limited": _llm(
        "回数制限",
        "too many calls",
        Text(
            "待てば戻ります。続くなら、同じキーを使う他のアプリと、コンソールの上限を確認してください。",
            "Wait. If it lasts, check what else uses this key, and its limits in the Console.",
        ),
    ),
    "llm rejected": _llm(
        "キーかアカウントの問題",
        "the key, the account or the request is refused",
        Text(
            "待っても直りません。キーの期限、残高、モデル名を livehouse doctor で確認してください。",
            "Waiting will not help. Check the key's expiry, credit and model with `livehouse doctor`.",
        ),
    ),
    "llm refusal": _llm("回答を拒否された", "it declined to answer", _BAD_REPLY),
    "llm garbage": _llm("回答を読めない", "its answer could not be read", _BAD_REPLY),
    "llm budget": Advice(
        Text("予算のためLLMを休ませています", "The daily cap is holding calls back"),
        Text(
            "台本で進行しています。予算は一日かけて少しずつ使えるようになります。",
            "The show goes on from written lines. The cap is let out through the day.",
        ),
        Text(
            "このままで大丈夫です。増やすには LIVEHOUSE_DAILY_CAP_USD を上げて再起動します。",
            "Nothing. To spend more, raise LIVEHOUSE_DAILY_CAP_USD and restart.",
        ),
    ),
    "gap": Advice(
        Text("ギフトを受信できなかった時間があります", "Gifts could not be heard for a while"),
        Text(
            "この間のギフトは、入金もお礼もされていないかもしれません。",
            "Any that were sent then may have been neither credited nor thanked.",
        ),
        Text(
            "配信サービスのギフト履歴を、台帳と見比べてください。",
            "Compare the platform's own list of gifts with the ledger.",
        ),
    ),
    "voice": Advice(
        Text("音声が出ません", "No voice"),
        Text(
            "字幕だけで続けながら、再試行しています。",
            "Lines are shown without sound, and the engine is tried again.",
        ),
        Text("音声エンジンを起動し直してください。", "Start the voice engine again."),
    ),
    "broadcast silent": Advice(
        Text("{name} への送出プログラムが応答しません", "The broadcaster for {name} has stopped reporting"),
        _NOT_ON_AIR,
        Text("livehouse broadcast を起動し直してください。", "Start `livehouse broadcast` again."),
    ),
    "broadcast slow": Advice(
        Text("{name} への映像がコマ落ちしています", "The broadcast to {name} is slow"),
        Text("送出は続いています。", "It is still sending."),
        Text(
            "--size を小さくするか、CPUと回線に余裕を作ってください。",
            "Use a smaller --size, or free some CPU and bandwidth.",
        ),
    ),
    "broadcast down": Advice(
        Text("{name} に映像を送れていません", "The broadcast to {name} is off air"),
        Text("自動で再接続を続けています。", "It keeps trying."),
        Text("ストリームキーと回線を確認してください。", "Check the stream key and the network."),
    ),
    "screen": Advice(
        Text("ゲーム画面が未接続です", "No game screen is connected"),
        _NOT_ON_AIR,
        _PUT_ON_AIR,
    ),
    "unseen": Advice(
        Text(
            "お礼や演出が{name}件、配信画面を待っています",
            "Paid moments that wait for a screen on air: {name}",
        ),
        Text(
            "入金は済んでいます。画面が戻りしだい流れます。",
            "They are credited, and air as soon as there is one.",
        ),
        _PUT_ON_AIR,
    ),
}
