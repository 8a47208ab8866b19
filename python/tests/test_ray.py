import os
import signal
import threading
import time

import pytest
import ray

import nugara
import nugara.ray

SETTINGS = {"agents": "mcts:300,random", "games": 60, "seed": 7}


@pytest.fixture(scope="module", autouse=True)
def cluster():
    ray.init(num_cpus=2, include_dashboard=False, _node_ip_address="127.0.0.1", object_store_memory=100 << 20)
    yield
    ray.shutdown()


def local(*games):
    return [row for game in games for row in nugara.analyze(game, **SETTINGS).rows]


def test_a_study_gives_the_local_rows_though_its_workers_are_killed(tmp_path, monkeypatch):
    games, path, killed = [nugara.load("connect_four"), nugara.load("kalah")], tmp_path / "rows.jsonl", []
    play, started = nugara.ray._play, tmp_path / "started"

    def play_slowly(game, shard, settings):
        if shard.first == 20 and not started.exists():
            started.with_suffix(".new").write_text(str(os.getpid()))
            started.with_suffix(".new").replace(started)
            time.sleep(600)
        return play(game, shard, settings)

    def kill():
        while not started.exists():
            time.sleep(0.05)
        killed.append(int(started.read_text()))
        os.kill(killed[0], signal.SIGKILL)

    monkeypatch.setattr(nugara.ray, "_play", play_slowly)
    threading.Thread(target=kill, daemon=True).start()
    assert nugara.ray.study(games, path, shard_size=10, **SETTINGS) == local(*games)
    assert killed
    assert len(path.read_text().splitlines()) == 120


def test_a_study_resumes_after_a_torn_line_and_refuses_another_studys_file(tmp_path):
    game, path = nugara.load("connect_four"), tmp_path / "rows.jsonl"
    nugara.ray.study(game, path, shard_size=7, **SETTINGS | {"games": 30})
    path.write_bytes(path.read_bytes()[:-500])
    kept = path.read_bytes().rpartition(b"\n")[0]
    assert nugara.ray.study(game, path, **SETTINGS) == local(game)
    assert path.read_bytes().startswith(kept)
    assert len(path.read_text().splitlines()) == 60
    with pytest.raises(nugara.NugaraError, match="other settings"):
        nugara.ray.study(game, path, **SETTINGS | {"seed": 8})
    with pytest.raises(nugara.NugaraError, match="other rules"):
        nugara.ray.study({game.name: nugara.load("kalah")}, path, **SETTINGS)


def test_a_tournament_that_is_resumed_gives_the_same_table(tmp_path):
    games, path = [nugara.load("tic_tac_toe"), nugara.load("kalah")], tmp_path / "bouts.jsonl"
    whole = nugara.ray.tournament(games, path, "random,mcts:200", games=5)
    assert [agent["name"] for agent in whole.summary["agents"]] == ["mcts:200", "random"]
    assert len(whole.rows) == 12
    assert whole.rows[0]["record_text"].startswith("nugara record 1\ngame tic_tac_toe\n")
    path.write_bytes(path.read_bytes()[:3000])
    assert nugara.ray.tournament(games, path, "random,mcts:200", games=5) == whole
