import json

import httpx
from app import LocalModel

from livehouse import Simulation

THANKS = {
    "john": {"ja": "ミカさん、こたつをありがとう。", "en": "Thank you for the kotatsu, ミカ."},
    "sara": {"ja": "もう出られないかも！", "en": "We may never come out!"},
    "eve": "woof",
    "verdicts": ["ok"],
}


def thanks_from(server):
    house = Simulation(LocalModel("http://127.0.0.1/v1", "local", httpx.MockTransport(server)))
    house.tip("youtube", 500, username="ミカ", message="こたつ買って")
    return house.lines[0]


def test_the_model_writes_the_thanks():
    def server(request):
        assert json.loads(request.content)["response_format"]["json_schema"]["name"] == "thanks"
        return httpx.Response(200, json={"choices": [{"message": {"content": json.dumps(THANKS)}}]})

    line = thanks_from(server)
    assert (line.source, line.ja) == ("model", THANKS["john"]["ja"])


def test_the_rules_thank_while_the_server_is_down():
    line = thanks_from(lambda request: httpx.Response(503))
    assert line.source == "rules" and "ミカ" in line.ja
