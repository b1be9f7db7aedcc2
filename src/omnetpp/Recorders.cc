// SPDX-License-Identifier: MIT
// The result recorders `p50`, `p95` and `distribution`, on the histogram that both hosts use.
#include <omnetpp.h>

#include <limits>

#include "core/kernel/Histogram.h"

namespace loraicn::opp {

class HistogramRecorder : public omnetpp::cNumericResultRecorder {
protected:
    void collect(omnetpp::simtime_t_cref /*time*/, double value,
                 omnetpp::cObject* /*details*/) override {
        histogram_.add(value);
    }
    const Histogram& histogram() const { return histogram_; }

    void recordQuantile(double fraction) {
        auto attributes = getStatisticAttributes();
        omnetpp::getEnvir()->recordScalar(getComponent(), getResultName().c_str(),
                                          histogram_.quantile(fraction), &attributes);
    }

private:
    Histogram histogram_;
};

class MedianRecorder : public HistogramRecorder {
    void finish(omnetpp::cResultFilter* /*previous*/) override { recordQuantile(0.5); }
};

class Percentile95Recorder : public HistogramRecorder {
    void finish(omnetpp::cResultFilter* /*previous*/) override { recordQuantile(0.95); }
};

/// Our histogram in the form in which OMNeT++ records one.
class FinishedHistogram : public omnetpp::cHistogram {
public:
    explicit FinishedHistogram(const Histogram& histogram) : cHistogram("distribution", nullptr) {
        const auto bins = histogram.bins();
        if (bins.empty()) return;
        for (const Histogram::Bin& bin : bins) {
            binEdges.push_back(bin.lowerEdge);
            binValues.push_back(static_cast<double>(bin.count));
        }
        binValues.pop_back();
        numValues = histogram.count();
        minValue = histogram.min();
        maxValue = histogram.max();
        sumWeights = sumSquaredWeights = static_cast<double>(numValues);
        sumWeightedValues = histogram.sum();
        sumWeightedSquaredValues = histogram.sumOfSquares();
    }

    bool binsAlreadySetUp() const override { return true; }
};

class DistributionRecorder : public HistogramRecorder {
    void finish(omnetpp::cResultFilter* /*previous*/) override {
        FinishedHistogram finished(histogram());
        auto attributes = getStatisticAttributes();
        omnetpp::getEnvir()->recordStatistic(getComponent(), getResultName().c_str(), &finished,
                                             &attributes);
    }
};

Register_ResultRecorder("p50", MedianRecorder);                 // NOLINT
Register_ResultRecorder("p95", Percentile95Recorder);           // NOLINT
Register_ResultRecorder("distribution", DistributionRecorder);  // NOLINT

}  // namespace loraicn::opp
