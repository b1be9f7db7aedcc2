// SPDX-License-Identifier: MIT
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "core/kernel/Component.h"
#include "core/mac/MacService.h"
#include "core/mac/Superframes.h"
#include "core/phy/Transceiver.h"

namespace loraicn {

/// The owner of one GTS.
struct Link {
    Address sender;
    Address receiver;
};

/// What the stations of one DSME network share after association: its time structure, its
/// channels and its static schedule.
class Pan : public Component {
public:
    explicit Pan(Host& host);

    /// Call these from connect().
    void setCoordinator(const Transceiver& radio);
    void associate(Member node);

    std::uint16_t id() const { return id_; }
    Hertz commonChannel() const { return commonChannel_; }
    Hertz gtsChannel() const { return gtsChannel_; }
    const std::vector<Member>& nodes() const { return nodes_; }
    const Superframes& superframes() const { return superframes_; }
    /// By GTS number. Later slots are free.
    const std::vector<Link>& schedule() const { return schedule_; }

    void configure() override;
    void finish() override;
    std::string label() const override;
    void describe(Fields& fields) const override;

private:
    Hertz readChannel(const std::string& parameter) const;
    void chooseMultisuperframeOrder();

    const std::uint16_t id_;
    const Hertz commonChannel_;
    const Hertz gtsChannel_;
    Superframes superframes_;
    const Transceiver* coordinator_ = nullptr;
    std::vector<Member> nodes_;
    std::set<Address> addresses_;
    std::vector<Link> schedule_;
};

}  // namespace loraicn
