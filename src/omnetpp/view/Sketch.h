// SPDX-License-Identifier: MIT
#pragma once

#include <omnetpp.h>

#include <string>
#include <vector>

#include "omnetpp/Field.h"

namespace loraicn::opp {

using Point = omnetpp::cFigure::Point;

/// Draws a picture anew for each frame of the animation, on figures that it keeps for reuse.
class Sketch {
public:
    Sketch(omnetpp::cCanvas& canvas, const char* name, double zIndex);

    /// Hides everything.
    void clear();
    omnetpp::cTextFigure& text(Point at, const std::string& words, const char* colour = "black",
                               omnetpp::cFigure::Anchor anchor = omnetpp::cFigure::ANCHOR_NW);
    omnetpp::cRectangleFigure& box(Point corner, double width, double height, const char* colour);
    omnetpp::cLineFigure& line(Point from, Point to, const char* colour, double width,
                               bool arrow = false);
    omnetpp::cOvalFigure& ring(Point centre, double radius, const char* colour);

private:
    template <class Figure>
    struct Pool {
        std::vector<Figure*> figures;
        std::size_t used = 0;
    };

    template <class Figure>
    Figure& take(Pool<Figure>& pool, double zIndex);

    omnetpp::cGroupFigure* group_;  ///< Owned by the canvas.
    Pool<omnetpp::cTextFigure> texts_;
    Pool<omnetpp::cRectangleFigure> boxes_;
    Pool<omnetpp::cLineFigure> lines_;
    Pool<omnetpp::cOvalFigure> rings_;
};

}  // namespace loraicn::opp
