from ifaddr import IP, Adapter

from server import network


def test_the_home_network_comes_first(monkeypatch):
    adapters = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "VirtualBox Host-Only Network": "192.168.56.1",
        "eth1": "169.254.3.4",
        "eth0": "10.0.0.7",
        "wlan0": "192.168.1.23",
    }
    found = [Adapter(name, name, [IP(address, 24, name)]) for name, address in adapters.items()]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: found)
    assert network.home_addresses() == ["192.168.1.23", "10.0.0.7", "192.168.56.1", "172.17.0.1"]
