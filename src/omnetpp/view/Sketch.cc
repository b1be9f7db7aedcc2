// SPDX-License-Identifier: MIT
#include "omnetpp/view/Sketch.h"

namespace loraicn::opp {

using omnetpp::cFigure;

Sketch::Sketch(omnetpp::cCanvas& canvas, const char* name, double zIndex)
    : group_(new omnetpp::cGroupFigure(name)) {
    group_->setZIndex(zIndex);
    canvas.addFigure(group_);
}

void Sketch::clear() {
    for (int i = 0; i < group_->getNumFigures(); ++i) group_->getFigure(i)->setVisible(false);
    texts_.used = boxes_.used = lines_.used = rings_.used = 0;
}

template <class Figure>
Figure& Sketch::take(Pool<Figure>& pool, double zIndex) {
    if (pool.used == pool.figures.size()) {
        pool.figures.push_back(new Figure());
        pool.figures.back()->setZIndex(zIndex);
        group_->addFigure(pool.figures.back());
    }
    Figure& figure = *pool.figures[pool.used++];
    figure.setVisible(true);
    figure.setAssociatedObject(nullptr);
    figure.setTooltip("");
    return figure;
}

omnetpp::cTextFigure& Sketch::text(Point at, const std::string& words, const char* colour,
                                   cFigure::Anchor anchor) {
    omnetpp::cTextFigure& figure = take(texts_, 2);
    figure.setPosition(at);
    figure.setText(words.c_str());
    figure.setColor(colour);
    figure.setAnchor(anchor);
    figure.setFont({"", 11});
    figure.setHalo(false);
    return figure;
}

omnetpp::cRectangleFigure& Sketch::box(Point corner, double width, double height,
                                       const char* colour) {
    omnetpp::cRectangleFigure& figure = take(boxes_, 0);
    figure.setBounds({corner.x, corner.y, width, height});
    figure.setFilled(true);
    figure.setFillColor(colour);
    figure.setLineColor("white");
    return figure;
}

omnetpp::cLineFigure& Sketch::line(Point from, Point to, const char* colour, double width,
                                   bool arrow) {
    omnetpp::cLineFigure& figure = take(lines_, 1);
    figure.setStart(from);
    figure.setEnd(to);
    figure.setLineColor(colour);
    figure.setLineWidth(width);
    figure.setEndArrowhead(arrow ? cFigure::ARROW_TRIANGLE : cFigure::ARROW_NONE);
    return figure;
}

omnetpp::cOvalFigure& Sketch::ring(Point centre, double radius, const char* colour) {
    omnetpp::cOvalFigure& figure = take(rings_, 1);
    figure.setBounds({centre.x - radius, centre.y - radius, 2 * radius, 2 * radius});
    figure.setLineColor(colour);
    figure.setLineWidth(3);
    return figure;
}

}  // namespace loraicn::opp
